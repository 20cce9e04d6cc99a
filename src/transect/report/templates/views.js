// The address holds the view, as in #segments?show=3&a=old, so Back, reload and links all work.
const views = [...document.querySelectorAll(".view")];
const onView = [];
let address = location.hash;
let scrolled = {};

function currentView() {
  const [name, query] = address.slice(1).split("?");
  const target = document.getElementById(name);
  return { view: target?.closest(".view") ?? views[0], target, state: new URLSearchParams(query) };
}

function showView(scroll = true) {
  const { view, target, state } = currentView();
  for (const each of views) each.classList.toggle("current", each === view);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${view.id}` ? "page" : null;
    if (link.ariaCurrent) link.parentElement.scrollLeft = link.offsetLeft - innerWidth / 3;
  }
  const top = scrolled[address];
  Promise.all(onView.map((show) => show(view, state))).then(() => {
    if (!scroll) return;
    if (top === undefined && target && target !== view) target.scrollIntoView();
    else scrollTo(0, top ?? 0);
  });
}

// Typing replaces the entry in the history; any other change adds one.
function goTo(hash, { replace = false, scroll = true } = {}) {
  scrolled[address] = scrollY;
  delete scrolled[hash];
  address = hash;
  // A notebook's frame has no address of its own.
  if (location.protocol !== "about:") history[replace ? "replaceState" : "pushState"](null, "", hash);
  showView(scroll);
}

function changeState(changes, options) {
  const { view, state } = currentView();
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  goTo(`#${view.id}${String(state) && `?${state}`}`, { scroll: false, ...options });
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const fold = (text) => text.normalize("NFC").toLowerCase();
const counted = (number) => number.toLocaleString("en");

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  scrolled[address] = scrollY;
  address = location.hash;
  showView();
});
document.addEventListener("click", (event) => {
  const hash = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(hash);
});
document.addEventListener("change", ({ target }) => {
  const radar = target.closest(".radar");
  radar?.querySelectorAll("input").forEach((box, number) => {
    radar.querySelectorAll("polygon")[number].toggleAttribute("hidden", !box.checked);
  });
});

"use strict";
(() => {
  const link = location.pathname.replace(/\/$/, ""), live = document.getElementById("live");
  let activity = document.currentScript.dataset.activity, checkedAt = new Date();
  let saving = Promise.resolve(), unsaved = 0;
  const addLinks = (root) => {
    for (const each of root.querySelectorAll("a[data-path]")) each.href = `${link}/${each.dataset.path}`;
  };

  const isBeingTyped = (node) => [...node.querySelectorAll("input[type=number]")].some((box) => box.value);

  // Changes only what differs, so that typed text, focus, open lists and scrolling all stay.
  function update(old, fresh) {
    if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
    if (!old.tagName) return void (old.nodeValue === fresh.nodeValue || (old.nodeValue = fresh.nodeValue));
    if (old.matches("output") || old.isEqualNode(fresh)) return;
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      if (name === "open") continue;
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    }
    if (old.matches("[data-keyed]")) return updateList(old, fresh);
    const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
    olds.forEach((node, at) => (freshes[at] ? update(node, freshes[at]) : node.remove()));
    old.append(...freshes.slice(olds.length));
  }

  // Entries keep their places and new ones come last, so that no other slides under a click.
  function updateList(old, fresh) {
    const arriving = new Map([...fresh.children].map((entry) => [entry.id, entry]));
    for (const entry of [...old.children]) {
      if (arriving.has(entry.id)) update(entry, arriving.get(entry.id));
      else if (!isBeingTyped(entry)) {
        if (old.matches(":hover")) entry.classList.add("gone");
        else entry.remove();
      }
      arriving.delete(entry.id);
    }
    old.append(...arriving.values());
  }

  async function read(path, seconds) {
    const reply = await fetch(link + path, { signal: AbortSignal.timeout(1000 * seconds) });
    if (!reply.ok) throw reply;
    return reply.text();
  }

  async function refresh() {
    const now = await read("/activity", 8);
    if (now !== activity) {
      const fresh = new DOMParser().parseFromString(await read("", 120), "text/html");
      addLinks(fresh);
      for (const part of document.querySelectorAll("[data-live]")) update(part, fresh.getElementById(part.id));
      activity = now;
    }
    checkedAt = new Date();
  }

  function showState(trouble) {
    const text = trouble ? `Not up to date: ${trouble}. This is how it stood at ${checkedAt.toLocaleTimeString()}.` : live.dataset.text;
    if (live.textContent !== text) live.textContent = text;
    live.className = trouble ? "warning" : "muted";
  }

  async function keepFresh() {
    const started = performance.now();
    if (!document.hidden) {
      const failure = await refresh().catch((error) => error);
      showState(failure && (failure.status === 404 ? "this link has been replaced" : "the server is not answering"));
    }
    setTimeout(keepFresh, Math.max(3000, Math.min(4 * (performance.now() - started), 20000)));
  }

  async function save(form, body, done) {
    const outcome = form.querySelector("output");
    try {
      const signal = AbortSignal.timeout(20000);
      const reply = await fetch(`${link}/${form.dataset.action}`, { method: "POST", body, signal });
      outcome.value = reply.ok ? done : `Not saved: ${await reply.text()}`;
      const box = form.querySelector("input[type=number]");
      if (reply.ok && box?.value === body.get("answer")) box.value = "";
    } catch {
      outcome.value = "Not saved: the server did not answer.";
    }
    unsaved -= 1;
  }

  // Requests go one after another, so that a correction cannot be overtaken.
  document.addEventListener("submit", (event) => {
    const form = event.target, button = event.submitter;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    if (button.name) body.set(button.name, button.value);
    const done = button.dataset.done.replace("{}", body.get("answer"));
    form.querySelector("output").value = "Saving…";
    unsaved += 1;
    saving = saving.then(() => save(form, body, done));
  });
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
  });
  document.addEventListener("mouseleave", ({ target }) => {
    if (target.matches?.("[data-keyed]")) target.querySelectorAll(".gone").forEach((entry) => entry.remove());
  }, true);
  addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });

  live.dataset.text = live.textContent;
  addLinks(document);
  setTimeout(keepFresh, 3000);
})();

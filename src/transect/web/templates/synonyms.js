"use strict";
const { entries, direction } = JSON.parse(document.getElementById("review").textContent);
const list = document.getElementById("answers"), more = document.getElementById("more");
const statusLine = document.getElementById("status");
const ROWS_AT_ONCE = 100;
const NOTES = { case: " · differs only in case", spelling: " · differs only in accents or marks" };
const DOUBLE_PRESS = 400;  // milliseconds
const decisions = [];
let lastKey = { code: "", at: 0 };
let current = 0, saving = Promise.resolve(), unsaved = 0, trouble = "";

function showMore() {
  for (const entry of entries.slice(list.children.length, list.children.length + ROWS_AT_ONCE)) {
    const row = document.getElementById("row").content.firstElementChild.cloneNode(true);
    const note = `${entry.count ? `${entry.count}×` : "only from people who are left out"}${NOTES[entry.difference] ?? ""}`;
    for (const part of row.querySelectorAll("[data-part]")) {
      part.textContent = { ...entry, note }[part.dataset.part];
    }
    const blank = row.querySelector(".text");
    blank.replaceWith(...entry.contexts.map(([before, after]) => {
      const sentence = Object.assign(blank.cloneNode(), { dir: direction });
      sentence.append(before, Object.assign(document.createElement("mark"), { textContent: entry.answer }), after);
      return sentence;
    }));
    list.append(row);
    paint(row, entry);
  }
  more.hidden = list.children.length === entries.length;
}

function paint(row, entry) {
  row.dataset.verdict = entry.verdict;
  for (const button of row.querySelectorAll("button:not([value=open])")) button.ariaPressed = button.value === entry.verdict;
  row.querySelector("[value=open]").disabled = entry.verdict === "open";
}

function report() {
  const count = (verdict) => entries.filter((entry) => entry.count && entry.verdict === verdict).length;
  const progress = `${count("accept")} accepted, ${count("reject")} rejected, ${count("open")} to review.`;
  statusLine.textContent = trouble || (entries.length ? progress : "There is no wrong answer yet.");
  statusLine.className = trouble && "bad";
  statusLine.ariaBusy = unsaved > 0;
}

function moveTo(index, preventScroll = false) {
  current = Math.max(0, Math.min(index, entries.length - 1));
  if (current >= list.children.length - 1) showMore();
  list.children[current]?.focus({ preventScroll });
}

// Requests go one after another, so that an undo cannot overtake its decision.
function decide(index, verdict) {
  const entry = entries[index], { key, answer, problem } = entry;
  entry.verdict = verdict;
  paint(list.children[index], entry);
  unsaved += 1;
  report();
  saving = saving.then(async () => {
    const body = new URLSearchParams({ key, answer, problem, verdict });
    for (;;) {
      const signal = AbortSignal.timeout(20000);
      const reply = await fetch(location.pathname, { method: "POST", body, signal }).catch(() => null);
      if (reply?.ok) break;
      trouble = reply?.status === 404 ? "Not saved: this link has been replaced." : "Not saved yet. Trying again…";
      report();
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
    unsaved -= 1;
    trouble = "";
    report();
  });
}

// After a click the list stays still, so that a second click finds the same answer under it.
function choose(index, verdict, isClick = false) {
  if (entries[index].verdict !== verdict) {
    decisions.push([index, entries[index].verdict]);
    decide(index, verdict);
  }
  moveTo(verdict === "open" ? index : index + 1, isClick);
}

function undo() {
  if (!decisions.length) return;
  const [index, verdict] = decisions.pop();
  decide(index, verdict);
  moveTo(index);
}

const indexOf = (element) => [...list.children].indexOf(element.closest("li"));
const KEYS = {
  KeyY: () => choose(current, "accept"),
  KeyN: () => choose(current, "reject"),
  KeyU: undo,
  ArrowDown: () => moveTo(current + 1),
  ArrowUp: () => moveTo(current - 1),
};

document.addEventListener("keydown", (event) => {
  const code = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  const action = KEYS[code];
  if (!action || !entries.length || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const isDoublePress = ["KeyY", "KeyN"].includes(code) && code === lastKey.code && event.timeStamp - lastKey.at < DOUBLE_PRESS;
  if (isDoublePress || (event.repeat && !code.startsWith("Arrow"))) return;
  lastKey = { code, at: event.timeStamp };
  action();
});
list.addEventListener("focusin", (event) => { current = indexOf(event.target); });
list.addEventListener("click", (event) => {
  if (event.target.matches("button")) choose(indexOf(event.target), event.target.value, true);
});
more.addEventListener("click", showMore);
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
showMore();
report();
list.firstElementChild?.focus({ preventScroll: true });

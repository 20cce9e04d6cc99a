"use strict";
const part = (id) => document.getElementById(id);
const [request, text, result, why, stages, trouble] =
  ["request", "text", "result", "why", "stages", "trouble"].map(part);
const NO_ANSWER = "The server did not answer.", MILLISECONDS_BETWEEN_LOOKS = 200;
const FROM_SAVES = ["news", "moved", "words"];
const langpair = () => request.elements.langpair.value;
let loads = "", seen = "", line = 0, chosenWord = null, isAfterSave = false;

// Keeps a part of the page up with its request. One is sent at a time, so typing builds no queue.
function following(path, fields, show) {
  const wanted = () => new URLSearchParams({ langpair: langpair(), loads, ...fields() }).toString();
  let shown = null, asking = null;
  async function catchUp() {
    const slow = setTimeout(() => { result.ariaBusy = true; }, 300);
    try {
      while (shown !== wanted()) {
        const body = new URLSearchParams((shown = wanted()));
        const reply = await fetch(path, { method: "POST", body });
        show(reply.ok, await reply.text(), body);
      }
    } catch {
      shown = null;
      trouble.textContent = NO_ANSWER;
    }
    clearTimeout(slow);
    result.ariaBusy = false;
  }
  return () => (asking ??= catchUp().finally(() => { asking = null; }));
}

const showStages = following(
  "stages",
  () => ({ q: text.value.split("\n")[line] ?? "" }),
  (ok, html) => { stages.innerHTML = ok ? html : ""; },
);

// Tracing a long text afresh takes seconds, so after a save the chosen line comes first.
const toExplain = () => ({ q: text.value, only: isAfterSave && text.value.includes("\n") ? line : "" });

const translate = following("explain", toExplain, (ok, html, sent) => {
  if (sent.get("loads") === loads) isAfterSave = false;
  trouble.textContent = ok ? "" : html;
  result.innerHTML = ok ? html : '<div id="translation"></div>';
  // After a save, the same source word stays chosen, with its rules as they are now.
  const word = chosenWord && wordsLike(chosenWord.source)[chosenWord.index];
  if (word) explain(word); else why.replaceChildren();
  showStages();
});

function wordsLike(source) {
  const words = part("translation").children[line]?.querySelectorAll(".word") ?? [];
  return [...words].filter((word) => word.dataset.source === source);
}

function explain(word) {
  result.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
  word.setAttribute("aria-pressed", true);
  line = [...part("translation").children].indexOf(word.parentElement);
  chosenWord = { source: word.dataset.source, index: wordsLike(word.dataset.source).indexOf(word) };
  const own = word.nextElementSibling;
  const rules = (own.dataset.rules.match(/\d+/g) ?? []).map((n) => result.querySelector(`#rule-${n}`));
  why.replaceChildren(...[own, ...rules].map((each) => each.content.cloneNode(true)));
}

function choose(word) {
  explain(word);
  part("explanation").scrollTop = why.scrollTop = 0;
  word.scrollIntoView({ block: "nearest" });
  showStages();
}

function typed() {
  const typedOn = text.value.slice(0, text.selectionStart).trimEnd().split("\n").length - 1;
  if (typedOn !== line) [line, chosenWord] = [typedOn, null];
  translate();
}

async function lookForSaves() {
  const asked = langpair();
  if (request.elements.langpair.selectedOptions[0].hasAttribute("data-live") && !document.hidden) {
    try {
      const reply = await fetch(`saved?${new URLSearchParams({ langpair: asked, seen })}`);
      if (trouble.textContent === NO_ANSWER) trouble.textContent = "";
      const news = reply.status === 200 && await reply.json();
      if (news && asked === langpair()) {
        const fresh = new DOMParser().parseFromString(news.html, "text/html");
        for (const id of FROM_SAVES) part(id).replaceChildren(...fresh.getElementById(id).childNodes);
        isAfterSave ||= loads !== "" && loads !== news.loads;
        ({ seen, loads } = news);
        translate();
      }
    } catch {
      trouble.textContent = NO_ANSWER;
    }
  }
  setTimeout(lookForSaves, MILLISECONDS_BETWEEN_LOOKS);
}

result.addEventListener("click", ({ target }) => target.matches(".word") && choose(target));
result.addEventListener("keydown", (event) => {
  if (!event.target.matches(".word") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  choose(event.target);
});
part("work").addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-source]");
  if (!button) return;
  const { source, word, before } = button.dataset, lines = text.value.split("\n");
  if (!lines.includes(source)) text.value = [source, text.value].filter(Boolean).join("\n");
  [line, chosenWord] = [Math.max(lines.indexOf(source), 0), null];
  why.replaceChildren();
  // The word in question is the one to add, or the first that the save has changed.
  const isMeant = (each) => word ? each.dataset.source === word : !before.includes(each.textContent);
  translate().then(() => {
    const shown = part("translation").children[line];
    const meant = [...shown?.querySelectorAll(".word") ?? []].find(isMeant);
    if (meant) explain(meant);
    shown?.scrollIntoView({ block: "center" });
  });
  showStages();
});
request.elements.langpair.addEventListener("input", () => {
  seen = "";
  for (const id of FROM_SAVES) part(id).replaceChildren();
});
request.addEventListener("input", typed);
addEventListener("pageshow", translate);
lookForSaves();

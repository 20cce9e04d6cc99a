// The page being answered: its tasks, the time spent on each, and the draft that survives a reload.
const stage = document.getElementById("stage"), trouble = document.getElementById("trouble");
const link = location.pathname.replace(/\/$/, "");

// A scale's script fills these in. `problem` gives the control that keeps a task from being saved.
const widget = { prepare(task) {}, problem(task) {}, focus(task) {}, key(event, task) {} };

let pageTasks = [], currentTask = null, spent = [], shownAt = 0;

const answerForm = () => stage.querySelector("form[data-page]");
const typedFields = (form) => [...new FormData(form)].filter(([name]) => name !== "turn");
const draftName = (form) => `${link} ${form.dataset.page}`;

// Time goes to the task that the judge last touched. A longer pause is a break.
const LONGEST_PAUSE = 5 * 60 * 1000;
function countTime() {
  const now = performance.now();
  if (currentTask) spent[pageTasks.indexOf(currentTask)] += Math.min(now - shownAt, LONGEST_PAUSE);
  shownAt = now;
}

function enterTask(task) {
  if (!task || task.classList.contains("current")) return;
  if (currentTask.classList.contains("current")) countTime();
  currentTask.classList.remove("current");
  (currentTask = task).classList.add("current");
}

// Browsers may refuse storage, which costs only the draft.
function keepDraft() {
  const form = answerForm();
  if (!form) return;
  countTime();
  try { localStorage.setItem(draftName(form), JSON.stringify({ fields: typedFields(form), spent })); } catch {}
}

function dropDrafts(prefix) {
  try {
    for (const name of Object.keys(localStorage)) if (name.startsWith(prefix)) localStorage.removeItem(name);
  } catch {}
}

function restoreDraft(form) {
  try {
    const draft = JSON.parse(localStorage.getItem(draftName(form)));
    for (const [name, value] of draft.fields) form.elements[name].value = value;
    spent = draft.spent;
  } catch {}
}

function preparePage() {
  pageTasks = [...stage.querySelectorAll(".task")];
  currentTask = pageTasks[0];
  spent = pageTasks.map((task) => Number(task.dataset.spent));
  shownAt = performance.now();
  if (answerForm()) restoreDraft(answerForm());
  pageTasks.forEach(widget.prepare);
}

function showProblem(task, control) {
  task.querySelector(".problem").hidden = false;
  control.focus();
}

function isComplete() {
  for (const task of pageTasks) {
    const control = widget.problem(task);
    if (control) return showProblem(task, control);
  }
  return true;
}

// On a page of several tasks, finishing one leads to the next.
function moveOn(task) {
  const control = widget.problem(task), next = pageTasks[pageTasks.indexOf(task) + 1];
  if (pageTasks.length === 1) answerForm().requestSubmit();
  else if (control) showProblem(task, control);
  else if (!next) stage.querySelector("#save").focus();
  else {
    next.focus();
    next.scrollIntoView({ block: "center" });
    widget.focus(next);
  }
}

for (const type of ["focusin", "pointerdown"]) {
  stage.addEventListener(type, ({ target }) => enterTask(target.closest(".task")));
}
stage.addEventListener("input", ({ target }) => {
  const task = target.closest(".task");
  if (task) task.querySelector(".problem").hidden = true;
  keepDraft();
});
addEventListener("pagehide", keepDraft);

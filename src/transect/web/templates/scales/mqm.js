{% include "scales/words.js" %}

// MQM. A task's errors are in its hidden field, as [start, end, severity, category, side].
// The field is empty until the judge has marked an error or said that there is none.
const errorsOf = (task) => JSON.parse(task.querySelector(".spans").value || "[]");
const isUnfinished = ([, , severity, category]) => !severity || !category;
const sideOf = (error) => error[4] ?? "output";
const textOf = (task, side) => task.closest(side === "source" ? ".row" : ".task").querySelector(`.${side}.markable`);
const wordsOf = (task, error) => [...textOf(task, sideOf(error)).children].filter((word) => covers(word, ...error));

function setErrors(task, errors, isClean = false) {
  const field = task.querySelector(".spans");
  field.value = errors.length || isClean ? JSON.stringify(errors) : "";
  showErrors(task);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function paintWords(task) {
  const errors = errorsOf(task);
  // Translations side by side share their source, which shows the current one's errors.
  for (const side of task === currentTask || !task.closest(".columns") ? ["output", "source"] : ["output"]) {
    for (const word of textOf(task, side)?.children ?? []) {
      const found = errors.filter((error) => sideOf(error) === side && covers(word, ...error));
      const severities = found.map(([, , severity]) => severity || "chosen");
      paintWord(word, ["critical", "major"].find((each) => severities.includes(each)) ?? severities[0] ?? "");
    }
  }
}

function showErrors(task) {
  const list = task.querySelector(".errors"), errors = errorsOf(task), clean = task.querySelector(".clean");
  while (list.children.length > errors.length) list.lastElementChild.remove();
  errors.forEach((error, at) => {
    const row = list.children[at] ?? list.appendChild(document.getElementById("error").content.firstElementChild.cloneNode(true));
    const words = wordsOf(task, error), range = new Range(), select = row.querySelector("select");
    range.setStartBefore(words[0]);
    range.setEndAfter(words.at(-1));
    const quote = row.querySelector(".words");
    Object.assign(quote, { textContent: range.toString(), lang: words[0].closest("[lang]").lang });
    if (error[4]) quote.dataset.label = task.closest(".row").querySelector("[id^=source-heading]").textContent;
    else delete quote.dataset.label;
    select.value = error[3];
    const allowed = JSON.parse(select.selectedOptions[0].dataset.severities ?? "null");
    for (const button of row.querySelectorAll(".severities button")) {
      button.ariaPressed = button.value === error[2];
      button.disabled = allowed && !allowed.includes(button.value);
    }
    row.classList.toggle("unfinished", isUnfinished(error));
  });
  clean.disabled = errors.length > 0;
  clean.ariaPressed = task.querySelector(".spans").value === "[]";
  paintWords(task);
}

// Until the latest error has a category or a severity, choosing another word stretches it.
function addError(task, side, chosen) {
  const errors = errorsOf(task), last = errors.at(-1);
  const real = chosen.length > 1 ? chosen.filter((word) => !word.matches(".missing")) : chosen;
  let [start, end] = [wordRange(real[0])[0], wordRange(real.at(-1))[1]];
  if (last && !last[2] && !last[3]) {
    errors.pop();
    const isSameText = sideOf(last) === side;
    if (isSameText && last[0] === start && last[1] === end) return setErrors(task, errors);
    if (isSameText && start < end && last[0] < last[1]) [start, end] = [Math.min(start, last[0]), Math.max(end, last[1])];
  }
  setErrors(task, [...errors, [start, end, "", "", ...(side === "source" ? [side] : [])]]);
}

function changeError(task, control) {
  const errors = errorsOf(task), row = control.closest("li"), at = [...row.parentElement.children].indexOf(row);
  if (control.matches(".remove")) {
    errors.splice(at, 1);
    textOf(task, "output").querySelector("[tabindex='0']").focus();
  } else if (control.matches("select")) {
    const allowed = JSON.parse(control.selectedOptions[0].dataset.severities ?? "null");
    errors[at][3] = control.value;
    if (allowed && !allowed.includes(errors[at][2])) errors[at][2] = allowed.length > 1 ? "" : allowed[0];
  } else errors[at][2] = control.value;
  setErrors(task, errors);
}

widget.prepare = (task) => {
  const row = task.closest(".row"), source = textOf(task, "source"), list = task.querySelector(".errors");
  onWordsChosen(textOf(task, "output"), (chosen) => addError(task, "output", chosen));
  if (source && task === row.querySelector(".task")) {
    const owner = () => (row.contains(currentTask) ? currentTask : task);
    for (const type of ["focusin", "pointerdown"]) source.addEventListener(type, () => enterTask(owner()));
    onWordsChosen(source, (chosen) => addError(owner(), "source", chosen));
  }
  for (const type of ["focusin", "pointerdown"]) {
    task.addEventListener(type, () => {
      enterTask(task);
      paintWords(task);
    });
  }
  list.addEventListener("change", ({ target }) => changeError(task, target));
  list.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button");
    if (button && !(detail > 1 && button.matches(".remove"))) changeError(task, button);
  });
  task.querySelector(".clean").addEventListener("click", () => setErrors(task, [], true));
  showErrors(task);
};

widget.problem = (task) => {
  const row = task.querySelector(".unfinished");
  if (row) return row.querySelector(row.querySelector("select").value ? ".severities :enabled" : "select");
  return !task.querySelector(".spans").value && textOf(task, "output").querySelector("[tabindex='0']");
};

// A digit gives an error its severity and leads to its category. Enter there leads back to the text.
widget.key = (event, task) => {
  if (wordKey(event, task)) return true;
  const { target } = event, digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
  if (target.matches("textarea") || event.ctrlKey || event.metaKey) return false;
  const row = target.closest("li") ?? task.querySelector(".errors li:last-child");
  if (digit && row) {
    row.querySelector(".severities").children[digit - 1]?.click();
    if (!row.querySelector("select").value) row.querySelector("select").focus();
  } else if (event.key === "Enter" && target.matches("select") && target.value) {
    textOf(task, "output").querySelector("[tabindex='0']").focus();
  } else return false;
  event.preventDefault();
  return true;
};

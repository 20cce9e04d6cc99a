// Shortcuts. Keys go by their place on the keyboard, so they work with any layout.
const PAUSE_BETWEEN_WORDS = 1000;
let strayLetterAt = -Infinity;

const takesText = (target) => target.matches("textarea, select, input:not([type], [inputmode=numeric])");
// Safari sends the Enter that ends a composition afterwards, with this code.
const isComposing = (event) => event.isComposing || (event.keyCode === 229 && event.target.matches("input, textarea"));

// Text typed with no box in focus. Some input methods and accents show only as "Process" or "Dead".
const startsTyping = (event) =>
  !takesText(event.target) && !event.ctrlKey && !event.metaKey && /^(\S|Process|Dead)$/u.test(event.key);

function shortcut(event) {
  const code = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  const selector = `[data-keys~="${CSS.escape(code)}"]`;
  const outsideTasks = [...stage.querySelectorAll(selector)].find((each) => !each.closest(".task"));
  return currentTask?.querySelector(selector) ?? outsideTasks;
}

// Someone who types a comment with no box in focus must not answer or undo with its letters.
function isPartOfWord(event, control) {
  if (!/^Key[A-Z]$/.test(event.code) && !/^\p{L}$/u.test(event.key)) return false;
  const now = performance.now();
  const answersUnread = control?.matches("[name$=answer], .clean") && (isUnseen() || stage.inert);
  if (control && now - strayLetterAt > PAUSE_BETWEEN_WORDS) return answersUnread;
  strayLetterAt = now;
  return true;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (isComposing(event)) return;
  if (event.key === "Escape") return (target.closest(".task[tabindex]") ?? stage.querySelector("h1")).focus();
  const isActivation = ["Enter", " "].includes(event.key) && target.matches("button, summary, [type=checkbox]");
  if (isActivation && event.repeat) event.preventDefault();
  if (isActivation || event.altKey) return;
  if (currentTask && !stage.inert && widget.key(event, currentTask)) return;
  if (takesText(target) || event.ctrlKey || event.metaKey) return;

  const control = shortcut(event);
  if (isPartOfWord(event, control)) return event.preventDefault();
  if (event.key === "Enter" && stage.querySelector("#save")) {
    event.preventDefault();
    if (!event.repeat) moveOn(currentTask);
  }
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  if (control.closest("[data-action=undo]")) undo();
  else if (stage.inert) return;
  else if (control.matches("textarea")) {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  } else if (pageTasks.length === 1) control.click();
  else if (!isUnseen() && !control.disabled) {
    const task = currentTask;
    control.click();
    moveOn(task);
    if (task !== currentTask) unseenUntil = performance.now() + DOUBLE_PRESS;
  }
});

const gapBoxes = (task) => [...task.querySelectorAll(".gap")];
const emptyGap = (task) => gapBoxes(task).find((box) => !box.value.trim());

widget.focus = (task) => {
  const box = emptyGap(task) ?? gapBoxes(task).at(-1);
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
};

// On a phone, the keyboard would cover the hint before it was read.
widget.prepare = (task) => matchMedia("(hover: none)").matches || widget.focus(task);

// An empty gap is pointed out once, so that a stray Enter or tap does not skip a sentence.
widget.problem = (task) => task.querySelector(".problem").hidden && emptyGap(task);

widget.key = (event, task) => {
  if (startsTyping(event)) {
    widget.focus(task);
    return true;
  }
  if (event.key !== "Enter" || !event.target.matches(".gap")) return false;
  event.preventDefault();
  const boxes = gapBoxes(task), following = boxes[boxes.indexOf(event.target) + 1];
  if (event.repeat || isUnseen()) return true;
  if (following && task.querySelector(".problem").hidden) following.focus();
  else moveOn(task);
  return true;
};

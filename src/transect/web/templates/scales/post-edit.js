const editBox = (task) => task.querySelector(".edited");

function fitText(box) {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

widget.problem = (task) => !editBox(task).value.trim() && editBox(task);
widget.focus = (task) => editBox(task).focus();

widget.prepare = (task, number) => {
  const box = editBox(task);
  fitText(box);
  box.addEventListener("input", () => fitText(box));
  box.setSelectionRange(box.value.length, box.value.length);
  // On a phone, the keyboard would cover the source before it was read.
  if (!number && !matchMedia("(hover: none)").matches) box.focus({ preventScroll: true });
};

// Enter finishes a segment, and Shift with Enter breaks a line.
widget.key = (event, task) => {
  if (startsTyping(event)) {
    widget.focus(task);
    return true;
  }
  if (event.key !== "Enter" || event.shiftKey || event.target !== editBox(task)) return false;
  event.preventDefault();
  if (!event.repeat) moveOn(task);
  return true;
};
addEventListener("resize", () => pageTasks.map(editBox).forEach(fitText));

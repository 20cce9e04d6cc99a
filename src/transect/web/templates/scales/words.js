// Choosing words of a text by click, drag or keyboard.
const wordRange = (word) => [Number(word.dataset.start), Number(word.dataset.end)];

function covers(word, from, to) {
  const [start, end] = wordRange(word);
  return start < end ? from < end && start < to : from === to;
}

function paintWord(word, severity) {
  word.dataset.severity = severity;
  word.setAttribute("aria-pressed", Boolean(severity));
  const name = word.parentElement.dataset[severity];
  word.ariaLabel = name ? `${word.textContent}, ${name}` : null;
}

function onWordsChosen(text, choose) {
  const words = [...text.children];
  let pressed = null;
  text.addEventListener("pointerdown", (event) => { pressed = event.target; });
  text.addEventListener("click", (event) => {
    // Dragging from one word to another takes all between.
    const released = words.includes(event.target)
      ? event.target : document.elementFromPoint(event.clientX, event.clientY);
    const ends = [pressed, released].map((word) => words.indexOf(word)).filter((at) => at >= 0);
    pressed = null;
    if (ends.length) choose(words.slice(Math.min(...ends), Math.max(...ends) + 1));
  });
  text.addEventListener("focusin", ({ target }) => {
    for (const word of words) word.tabIndex = word === target ? 0 : -1;
  });
}

// The arrows and Space work from anywhere in the task that has no use for them itself.
function wordKey(event, task) {
  const { target } = event, isArrow = ["ArrowLeft", "ArrowRight"].includes(event.key);
  const text = target.closest(".markable") ?? task.querySelector(".output.markable");
  const isTaken = takesText(target) || target.matches(isArrow ? "[type=range], [type=radio]" : "[type=radio]");
  if (!text || isTaken || event.ctrlKey || event.metaKey || !(isArrow || event.code === "Space")) return false;
  event.preventDefault();
  const word = text.querySelector("[tabindex='0']"), wasInside = text.contains(target);
  const isForward = (event.key === "ArrowRight") !== (text.dir === "rtl");
  word.focus();
  if (isArrow && wasInside) (isForward ? word.nextElementSibling : word.previousElementSibling)?.focus();
  if (!isArrow && !event.repeat) word.click();
  return true;
}

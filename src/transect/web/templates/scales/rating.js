{% include "scales/words.js" %}

// The rating scale: a slider tied to the typed score, and words that can be marked as errors.
// Arabic, Persian and East Asian keyboards have digits of their own.
const digitsOf = (text) => text.normalize("NFKC").replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16);
const isScore = (box) => /^(100|\d\d?)$/.test(digitsOf(box.value).trim());

widget.problem = (task) => !isScore(task.querySelector(".score")) && task.querySelector(".score");

widget.prepare = (task) => {
  const score = task.querySelector(".score"), slider = task.querySelector(".slider");
  const follow = (event) => {
    // An input method's letters cannot be refused as they are typed.
    if (!event?.isComposing && /\p{L}/u.test(score.value)) score.value = score.value.replace(/\p{L}/gu, "");
    slider.classList.toggle("unset", !score.value);  // a visible start would anchor the judge
    slider.value = isScore(score) ? digitsOf(score.value).trim() : 50;
  };
  const take = () => {
    score.value = slider.value;
    score.dispatchEvent(new Event("input", { bubbles: true }));
  };
  score.addEventListener("input", follow);
  score.addEventListener("compositionend", follow);
  slider.addEventListener("input", take);
  slider.addEventListener("click", take);
  follow();
  if (task.querySelector(".markable")) enableMarking(task.querySelector(".markable"), task.querySelector(".spans"));
};

// A digit typed anywhere starts the score.
widget.key = (event, task) => {
  if (wordKey(event, task)) return true;
  const { target } = event, score = task.querySelector(".score");
  if (takesText(target) || event.ctrlKey || event.metaKey || !/^(Digit|Numpad)\d$/.test(event.code)) return false;
  // A French keyboard's top row gives digits only with Shift.
  if (target === score && !/^[^\p{Nd}]$/u.test(event.key)) return true;
  event.preventDefault();
  score.value = (target === score ? score.value.slice(0, 2) : "") + event.code.at(-1);
  score.focus();
  score.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
};

function enableMarking(output, field) {
  const words = [...output.children], earlier = JSON.parse(field.value);
  for (const word of words) paintWord(word, earlier.find((span) => covers(word, ...span))?.[2] ?? "");
  onWordsChosen(output, (chosen) => {
    const severity = { "": "minor", minor: "major", major: "" }[chosen[0].dataset.severity];
    for (const word of chosen) paintWord(word, severity);
    const spans = [];
    words.forEach((word, index) => {
      const [start, end] = wordRange(word), own = word.dataset.severity;
      if (own && start < end && words[index - 1]?.dataset.severity === own) spans.at(-1)[1] = end;
      else if (own) spans.push([start, end, own]);
    });
    field.value = JSON.stringify(spans);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

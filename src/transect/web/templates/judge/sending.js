// Sending the judge's actions. Whatever they did last is sent until the server has it.
const DOUBLE_PRESS = 500;  // milliseconds, as in most systems' double click
const tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
let pending = null, attempt = 0, undosWaiting = 0;
// Just after a page has replaced another, a press was meant for the old one.
let unseenUntil = 0, cameFromUndo = false;

const isUnseen = () => performance.now() < unseenUntil;
const isAnswer = (request) => ["answer", "answers"].includes(request?.action);

// Sending again is always safe: the server applies an attempt once, and never over a later one.
async function send(request) {
  pending = request;
  stage.ariaBusy = true;
  // An answer can be corrected while it waits. Anything else is about to replace the page.
  stage.inert = ["undo", "withdraw"].includes(request.action);
  const body = new URLSearchParams([...request.fields, ["tab", tab], ["attempt", ++attempt]]);
  const headers = { "Accept-Language": document.documentElement.lang };
  const slow = setTimeout(() => { trouble.textContent = trouble.dataset.retrying; }, 2000);
  for (let wait = 250; pending === request; wait = Math.min(2 * wait, 4000)) {
    const signal = AbortSignal.timeout(20000);
    const reply = await fetch(`${link}/${request.action}`, { method: "POST", body, headers, signal })
      .then(async (r) => ({ status: r.status, type: r.headers.get("content-type"), text: await r.text() }))
      .catch(() => null);
    if (pending !== request) break;
    if (reply && reply.status < 500 && ![408, 429].includes(reply.status)) {
      clearTimeout(slow);
      return receive(request, reply);
    }
    trouble.textContent = trouble.dataset.retrying;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
  clearTimeout(slow);
}

function retract(message = "") {
  send({ action: "retract", fields: [["turn", answerForm().elements.turn.value]], message });
}

function receive(request, { status, type, text }) {
  const form = answerForm();
  const isChanged = isAnswer(request) && request.typed !== JSON.stringify(typedFields(form));
  if (status === 200 && isChanged) return retract(trouble.dataset.changed);
  pending = null;
  stage.ariaBusy = stage.inert = false;
  if (status !== 200 && status !== 409) {
    undosWaiting = 0;
    const isOurs = [400, 404].includes(status) && type?.startsWith("text/plain");
    trouble.textContent = isOurs ? text : trouble.dataset.failed;
    return;
  }
  trouble.textContent = request.message ?? "";
  const fresh = document.createRange().createContextualFragment(text);
  const freshForm = fresh.querySelector("form[data-page]");
  if (request.action === "retract" && freshForm?.dataset.page === form.dataset.page) {
    // The judge may be typing, so only the turn changes.
    for (const turn of stage.querySelectorAll("[name=turn]")) turn.value = freshForm.elements.turn.value;
  } else {
    if (!freshForm) dropDrafts(`${link} `);
    else if (isAnswer(request)) dropDrafts(draftName(form));
    else keepDraft();
    stage.replaceChildren(fresh);
    showStage(request.action === "undo");
  }
  if (undosWaiting) {
    undosWaiting -= 1;
    undo();
  }
}

function showStage(afterUndo) {
  document.getElementById("footer").hidden = !stage.querySelector("form");
  scrollTo(0, 0);
  stage.querySelector("h1").focus();
  preparePage();
  cameFromUndo = afterUndo;
  unseenUntil = performance.now() + DOUBLE_PRESS;
  const buttons = afterUndo ? [] : answerForm()?.querySelectorAll("button:not([type=button])") ?? [];
  for (const button of buttons) button.ariaDisabled = true;
  setTimeout(() => buttons.forEach((button) => { button.ariaDisabled = null; }), DOUBLE_PRESS);
}

// While an answer waits to be saved, it is the one that Undo takes back.
function undo() {
  const form = stage.querySelector("[data-action=undo]");
  if (isAnswer(pending)) retract();
  else if (pending) undosWaiting += pending.action !== "withdraw";
  else if (form && !form.querySelector("button").disabled) send({ action: "undo", fields: new FormData(form) });
  else undosWaiting = 0;
}

function submitAnswer(form, submitter) {
  if ((isUnseen() && !cameFromUndo) || !isComplete()) return;
  const typed = JSON.stringify(typedFields(form)), choice = submitter?.value ?? "";
  if (isAnswer(pending) && pending.typed === typed && pending.choice === choice) return;
  keepDraft();
  const fields = [...new FormData(form, submitter)];
  spent.forEach((time, at) => fields.push([`${at ? `${at}.` : ""}milliseconds`, Math.min(Math.round(time), 999999999)]));
  for (const button of form.querySelectorAll("button[value]")) button.classList.toggle("chosen", button === submitter);
  stage.querySelector("[data-action=undo] button")?.removeAttribute("disabled");
  undosWaiting = 0;
  send({ action: form.dataset.action, fields, typed, choice });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target, { action } = form.dataset;
  if (pending?.action === "withdraw") return;
  if (form === answerForm()) submitAnswer(form, event.submitter);
  else if (action === "undo") undo();
  else send({ action, fields: new FormData(form) });
});

// The second half of a double click would land on the page that the first half brought up.
for (const type of ["pointerdown", "click"]) {
  document.addEventListener(type, (event) => {
    const isSecondHalf = event.detail > 1 || (type === "pointerdown" && event.pointerType === "touch");
    if (!isSecondHalf || !isUnseen()) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

stage.addEventListener("input", () => {
  unseenUntil = 0;
  for (const button of stage.querySelectorAll("[aria-disabled]")) button.ariaDisabled = null;
});
addEventListener("beforeunload", (event) => { if (pending) event.preventDefault(); });
addEventListener("DOMContentLoaded", preparePage);

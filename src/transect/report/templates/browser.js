// The segment browser. All that it shows follows from the address.
const PAGE = 25;
const form = document.getElementById("controls");
const controls = form.elements;
let loading;

async function loadSegments() {
  const { type, textContent } = document.getElementById("segment-data");
  if (type === "application/json") return JSON.parse(textContent);
  const letters = atob(textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function output(texts, segment, system) {
  const entry = texts.outputs[segment][system];
  return typeof entry === "number" ? texts.outputs[segment][entry] : entry;
}

function edited(text, [start, end, replacement]) {
  const characters = [...text];
  return characters.slice(0, start).join("") + replacement + characters.slice(end).join("");
}

function annotationsOf(owner, segment) {
  if (!owner.bySegment) {
    owner.bySegment = [];
    for (const [number, system, text, tone, inSource, inOutput, edit] of owner.annotations ?? []) {
      (owner.bySegment[number - 1] ??= []).push({ system, text, tone, inSource, inOutput, edit });
    }
  }
  return owner.bySegment[segment] ?? [];
}

function matches(texts, segment, query) {
  if (/^#\d+$/.test(query) && query === `#${segment + 1}`) return true;
  (texts.searchable ??= [])[segment] ??= fold([
    texts.sources?.[segment], texts.labels?.[segment],
    ...texts.references.map(([, references]) => references[segment]),
    ...(texts.outputs[segment] ?? []).filter((entry) => typeof entry === "string"),
  ].join("\n"));
  return texts.searchable[segment].includes(query);
}

// The menu's entries are "all" and "differ" for each body of text, and the numbered selections.
function readView(data, state) {
  const show = state.get("show") ?? "all0";
  const selection = (/^\d+$/.test(show) && data.selections[show]) || {};
  const texts = data.texts[selection.texts ?? show.match(/\d*$/)[0]] ?? data.texts[0];
  const a = Math.max(0, texts.systems.indexOf(state.get("a")));
  const named = texts.systems.indexOf(state.get("b"));
  const b = named >= 0 ? named : Math.min(a ? 0 : 1, texts.systems.length - 1);
  const search = state.get("search") ?? "";
  // A comparison marks differences, even where a few of its segments also have an error.
  const isAnnotated = selection.segments?.every((number) => annotationsOf(texts, number - 1).length);
  const isFound = selection.words || selection.annotations || search || isAnnotated && !selection.order;
  return {
    show, selection, texts, a, b, search,
    score: texts.scores.find(({ name }) => name === state.get("score")) ?? texts.scores[0],
    order: state.get("order") ?? (selection.order || "listed"),
    marks: state.get("marks") ?? (isFound ? "found" : a === b ? "reference" : "other"),
    page: Math.max(0, Number(state.get("page") ?? 1) - 1 || 0),
    patterns: [phrasePattern(selection.words ?? [], true), phrasePattern([search], false)],
  };
}

function chosenSegments({ show, selection, texts, a, b, search, score, order }) {
  let found = selection.segments?.map((number) => number - 1) ?? [...Array(texts.length).keys()];
  if (show.startsWith("differ")) found = found.filter((at) => output(texts, at, a) !== output(texts, at, b));
  const query = fold(search.trim());
  if (query) found = found.filter((at) => matches(texts, at, query));
  if (!score || order === "listed") return found;
  const merit = (at, system) => score.sign * (score.values[system]?.[at] ?? NaN);
  const key = (at) => ({ a: merit(at, b) - merit(at, a), b: merit(at, a) - merit(at, b), worst: merit(at, a) })[order];
  const keyed = found.map((at) => [Number.isNaN(key(at)) ? Number.MAX_VALUE : key(at), at]);
  return keyed.sort(([one], [other]) => one - other).map(([, at]) => at);
}

function card(view, segment) {
  const { selection, texts, a, b, score, marks, patterns } = view;
  const said = [...annotationsOf(texts, segment), ...annotationsOf(selection, segment)];
  const references = texts.references.filter(([, each]) => each[segment].trim());
  const found = (text, spans = []) => (marks === "found"
    ? [...fromCodePoints(text, spans), ...patterns.flatMap((pattern) => occurrences(text, pattern))]
    : []);

  function line(label, text, side, spans, notes = [], value = "") {
    const content = element("div", "text", ...(text.trim() ? withMarks(text, spans) : [element("i", "muted", "(empty)")]));
    Object.assign(content, { dir: directionOf(text), lang: texts.languages[side] });
    const remarks = notes.filter((note) => note.text).map((note) => Object.assign(element("div", `remark ${note.tone}`, note.text), { dir: directionOf(note.text) }));
    const name = element("div", "label", element("bdi", "", label), element("span", "number", value));
    return element("div", "line", name, element("div", "", content, ...remarks));
  }

  function systemLines(system, rival) {
    const text = output(texts, segment, system);
    const own = said.filter((note) => note.system === texts.systems[system]);
    const notes = own.filter((note) => !note.edit);
    const others = own.filter((note) => note.edit).map((note) => ({ ...note, alternative: edited(text, note.edit) }));
    const against = { found: others[0]?.alternative, other: output(texts, segment, rival), reference: references[0]?.[1][segment] };
    const spans = [...found(text, notes.flatMap((note) => note.inOutput)), ...differences(text, against[marks])];
    const row = line(texts.systems[system], text, 1, spans, notes, score?.values[system]?.[segment]?.toFixed(score.decimals));
    row.classList.add(system === a ? "first" : "second");
    return [row, ...others.map((note) => line(note.text, note.alternative, 1, marks === "none" ? [] : differences(note.alternative, text)))];
  }

  const heading = [`#${segment + 1}`, texts.labels?.[segment]].filter(Boolean).join(" · ");
  const node = element("article", "segment", element("div", "muted", heading));
  if (texts.sources) {
    const source = texts.sources[segment];
    const spans = said.filter((note) => [null, texts.systems[a]].includes(note.system)).flatMap((note) => note.inSource);
    node.append(line("Source", source, 0, found(source, spans), said.filter((note) => note.system === null)));
  }
  for (const [name, each] of references) node.append(line(name, each[segment], 1, found(each[segment])));
  if (texts.systems.length) node.append(...systemLines(a, b), ...(a === b ? [] : systemLines(b, a)));
  const rest = [...texts.systems.keys()].filter((system) => system !== a && system !== b);
  if (rest.length) {
    const more = element("details", "", element("summary", "muted", "The other systems"));
    more.addEventListener("toggle", () => more.append(...rest.flatMap((system) => systemLines(system, a))), { once: true });
    node.append(more);
  }
  return node;
}

function fill(menu, entries, value, isUseful = entries.length > 1) {
  menu.replaceChildren(...entries.map(([key, label]) => new Option(label, key)));
  menu.value = value;
  menu.parentElement.hidden = !isUseful;
}

function showControls(data, { show, selection, texts, a, b, search, score, order, marks }) {
  const entries = new Map(data.texts.flatMap((each, number) => {
    const prefix = data.texts.length > 1 ? `${each.name}: ` : "";
    return [
      [`all${number}`, `${prefix}All segments`],
      ...(each.systems.length > 1 ? [[`differ${number}`, `${prefix}Where A and B differ`]] : []),
      ...each.menu.map((at) => [String(at), prefix + data.selections[at].label]),
    ];
  }));
  if (selection.label && !entries.has(show)) entries.set(show, selection.label);
  fill(controls.show, [...entries], entries.has(show) ? show : "all0");
  const systems = texts.systems.map((name) => [name, name]);
  fill(controls.a, systems, texts.systems[a]);
  fill(controls.b, systems, texts.systems[b]);
  fill(controls.score, texts.scores.map(({ name }) => [name, name]), score?.name);
  controls.order.parentElement.hidden = !score;
  Object.entries({ search, order, marks }).forEach(([name, value]) => {
    if (controls[name].value !== value) controls[name].value = value;
  });
  Object.assign(document.getElementById("listing"), { textContent: selection.listing ?? "", hidden: !selection.listing });
}

async function showSegments(state) {
  const data = await (loading ??= loadSegments());
  const view = readView(data, state);
  const found = chosenSegments(view);
  const page = Math.min(view.page, Math.max(0, Math.ceil(found.length / PAGE) - 1));
  const shown = found.slice(page * PAGE, (page + 1) * PAGE);
  showControls(data, view);
  document.getElementById("segment-list").replaceChildren(...shown.map((segment) => card(view, segment)));
  document.getElementById("segment-count").textContent = shown.length
    ? `${counted(page * PAGE + 1)}–${counted(page * PAGE + shown.length)} of ${counted(found.length)}`
    : "No segment matches.";
  for (const [id, next, isLast] of [["previous-page", page, !page], ["next-page", page + 2, (page + 1) * PAGE >= found.length]]) {
    Object.assign(document.getElementById(id), { disabled: isLast, onclick: () => changeState({ page: next }, { scroll: true }) });
  }
}

onView.push((view, state) => view.id === "segments" && showSegments(state));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  // The first letter of a search adds an entry to the history, and the rest replace it.
  const replace = target.name === "search" && currentView().state.has("search");
  changeState({ [target.name]: target.value, page: "" }, { replace });
});

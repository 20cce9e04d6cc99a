// Searching, sorting, folding and printing tables.
const COLUMNS_ON_PAPER = 11;

function sortKey(cell) {
  const text = cell.dataset.order ?? cell.textContent.replaceAll(",", "").replace("−", "-");
  if (!cell.matches(".number, [data-order]")) return fold(cell.textContent);
  return Number.isNaN(parseFloat(text)) ? null : parseFloat(text);
}

function controlTable(box, number) {
  const [search, more] = [box.querySelector("input"), box.querySelector(".more")];
  const [headings, body] = [[...box.querySelector("thead tr").cells], box.querySelector("tbody")];
  const rows = [...body.rows];
  const first = Number(box.dataset.first ?? rows.length);
  const [FIND, SORT, ROWS] = ["find", "sort", "rows"].map((key) => key + number);
  let shown = "||";
  let limit = first;

  onView.push((view, state) => {
    const [query, sort, wanted] = [FIND, SORT, ROWS].map((key) => state.get(key) ?? "");
    if (!view.contains(box) || shown === [query, sort, wanted].join("|")) return;
    shown = [query, sort, wanted].join("|");
    limit = Number(wanted) || first;
    if (search && search.value !== query) search.value = query;
    let found = rows.filter((row) => fold(row.textContent).includes(fold(query.trim())));
    const [column, sign] = [Math.abs(sort) - 1, Math.sign(sort)];
    if (headings[column]) {
      const keyed = found.map((row) => [sortKey(row.cells[column]), row]);
      keyed.sort(([a], [b]) => (a === null) - (b === null) || sign * ((a > b) - (a < b)));
      found = keyed.map(([, row]) => row);
    }
    headings.forEach((heading, at) => {
      heading.ariaSort = at === column ? (sign > 0 ? "ascending" : "descending") : null;
    });
    body.replaceChildren(...found.slice(0, limit));
    for (const row of body.rows) row.hidden = false;
    if (!more) return;
    more.firstChild.textContent = `${counted(body.rows.length)} of ${counted(found.length)}`;
    more.lastChild.hidden = found.length <= limit;
  });
  more?.lastChild.addEventListener("click", () => changeState({ [ROWS]: limit * 4 }, { replace: true }));
  if (!search) return;
  search.addEventListener("input", () => changeState({ [FIND]: search.value }, { replace: true }));
  headings.forEach((heading, at) => {
    const label = heading.querySelector("span");
    if (!label) return;
    const button = element("button", "sort", ...label.childNodes);
    label.append(button);
    button.onclick = () => changeState({ [SORT]: heading.ariaSort === "ascending" ? -at - 1 : at + 1 });
  });
}
document.querySelectorAll(".table").forEach((box, number) => {
  if (box.querySelector("input, .more")) controlTable(box, number);
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".fold")) return;
  target.ariaExpanded = String(target.ariaExpanded !== "true");
  let foldedAt = Infinity;
  for (const row of target.closest("tbody").rows) {
    const depth = Number(row.dataset.depth ?? 0);
    row.hidden = depth > foldedAt;
    if (!row.hidden) foldedAt = row.querySelector("[aria-expanded=false]") ? depth : Infinity;
  }
});

// Paper cannot scroll, so a wide table is printed in parts, each with the first column.
addEventListener("beforeprint", () => {
  for (const table of document.querySelectorAll(".table table:not(.split, .part)")) {
    const others = table.rows[0].cells.length - 1;
    if (others < COLUMNS_ON_PAPER) continue;
    const size = Math.ceil(others / Math.ceil(others / (COLUMNS_ON_PAPER - 1)));
    for (let start = 1; start <= others; start += size) {
      const part = table.cloneNode(true);
      part.classList.add("part");
      for (const row of part.rows) row.replaceChildren(row.cells[0], ...[...row.cells].slice(start, start + size));
      table.before(part);
    }
    table.classList.add("split");
  }
});
addEventListener("afterprint", () => {
  document.querySelectorAll(".part").forEach((part) => part.remove());
  document.querySelectorAll(".split").forEach((table) => table.classList.remove("split"));
});

// A list of rows, by the few columns that tell them apart.
const LIST_COLUMNS = 5;
const SAMPLE = 200;
const NAMING = /(^|_)name(_|$)|(^|_)(title|subject|topic|summary|description|body|message|text|comment|question|answer|action|action_type|event|email|code|number)$/i;
const AMOUNT = /(^|_)(total|amount|price|value|cost|gross|balance)/i;
const TELLING = /(^|_)(status|state|quantity|qty|kind|type|outcome|role|provider)$/i;

// How much each column says of a row, the most telling first.
function ranked(section) {
  const step = Math.ceil(section.rows.length / SAMPLE), sample = section.rows.filter((_, at) => at % step === 0);
  return (section.ranks ??= section.columns.map((column) => {
    const cells = sample.map((row) => section.cell(row, column)).filter((cell) => cell.text);
    const all = (test) => cells.every(test), { name } = column;
    const isAmount = (AMOUNT.test(name) || all((cell) => /^[A-Z]{3}$/.test(cell.text.split(" ")[1]))) && all((cell) => !cell.day && /^\D{0,4}\d[\d.,]*\D{0,4}$/.test(cell.text));
    const isNumber = isAmount || all((cell) => !cell.day && !isNaN(cell.number));
    const isNoise = all((cell) => cell.nested || /^([\da-f-]{24,}|[0.]+)$/.test(cell.stored) || cell.stored === "false");
    let weight = 2;
    if (column.is_label) weight = 100;
    else if (column.is_internal || isNoise) weight = column.is_internal ? 0.01 : 0.5;
    else if (column.place === section.time || cells.some((cell) => cell.files)) weight = 7;
    else if (isAmount) weight = /^(total|amount|price|value)$/i.test(name) ? 6.5 : 3;
    else if (NAMING.test(name) || (column.is_lookup && !isNumber && !all((cell) => cell.day) && !TELLING.test(name))) weight = 6;
    else if (column.references || column.stored_place !== undefined || TELLING.test(name)) weight = 5;
    else if (all((cell) => cell.day)) weight = 1.5;
    const isSame = sample.length > 1 && section.rows.every(({ values }) => values[column.place] === sample[0].values[column.place]);
    const score = (weight * (isSame ? 0.35 : 1) * cells.length) / sample.length;
    const isDate = all((cell) => cell.day), isProse = cells.some((cell) => cell.text.length > 60);
    return { column, score, weight, isAmount, isNumber, isDate, isProse, names: weight === 100 || (weight === 6 && !isNumber) };
  }).sort((a, b) => b.score - a.score));
}

// The one that names a row comes first. `known` are left out, as the reader is at their parent.
function listed(section, known = []) {
  const ranks = ranked(section).filter(({ column, score }) => score && !known.includes(column.name));
  const above = (least) => ranks.filter(({ score }) => score > least), readable = ranks.filter(({ column }) => !column.is_internal);
  const chosen = [above(1.9).length > 2 ? above(1.9) : above(0.5).length > 1 ? above(0.5) : readable, ranks, ranked(section)].find((each) => each.length).slice(0, LIST_COLUMNS);
  const first = chosen.find(({ names }) => names) ?? chosen.find(({ isDate }) => isDate) ?? chosen.find(({ isNumber }) => !isNumber) ?? chosen[0];
  const amount = chosen.find((each) => each.isAmount && each !== first);
  const place = (each) => (each === first ? -1 : each === amount ? 1e6 : section.columns.indexOf(each.column));
  return chosen.sort((a, b) => place(a) - place(b)).map((each) => {
    const { column, isNumber, isDate, isProse, names } = each;
    const classes = { number: isNumber && each !== first, amount: each === amount, short: isDate, prose: isProse, plain: (column.place === section.time || names) && !column.references };
    return { column, className: Object.keys(classes).filter((name) => classes[name]).join(" ") };
  });
}

function rowIn(body, section, row, shown, length, hits = []) {
  const href = section.address(row), tr = add(body, "tr");
  tr.onclick = ({ target }) => target.closest("a") || String(getSelection()) || location.assign(href);
  for (const { column, className } of shown) {
    const td = add(tr, "td", { className }), cell = section.cell(row, column), isFirst = !td.cellIndex;
    td.dataset.heading = column.heading;
    // In a list, a row leads only to its own record.
    showCell(td, { ...cell, parent: undefined }, section.folder, length, isFirst ? href : undefined);
    if (isFirst && (!cell.text || cell.files)) add(add(td, "small"), "a", { href, textContent: words.details });
  }
  const unseen = hits.filter((cells) => !cells.some((cell) => shown.some(({ column }) => column === cell.column)));
  for (const cell of new Set(unseen.map(([cell]) => cell))) {
    add(tr.cells[0], "small", { textContent: `${cell.column.heading}: ${briefly(cell, 80) || cell.stored}`, dir: "auto" });
  }
}

// Laying out 2,000 rows takes a browser seconds, so those past `most` wait until they are asked for.
function showList(box, section, rows, { most, length = 120, known, found, order, sortBy }) {
  const shown = listed(section, known), table = add(box, "table", { className: "list", ariaLabel: section.title });
  const head = table.createTHead().insertRow(), body = table.createTBody();
  for (const { column, className } of shown) {
    const th = add(head, "th", { scope: "col", className }), text = { textContent: column.heading, dir: "auto" };
    if (order?.column === column) th.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    if (sortBy) add(th, "button", { ...text, onclick: () => sortBy(column, th.cellIndex) });
    else add(th, "span", text);
  }
  const draw = (some) => some.forEach((row) => rowIn(body, section, row, shown, length, found?.get(row)));
  draw(rows.slice(0, most));
  if (rows.length <= most) return;
  const button = add(add(box, "p"), "button", { className: "rest", textContent: words.moreRows });
  button.onclick = () => {
    draw(rows.slice(most));
    button.parentNode.remove();
    // The button is gone, and a keyboard or a screen reader goes on from here.
    body.rows[most].querySelector("a").focus({ preventScroll: true });
  };
}

addEventListener("beforeprint", () => {
  for (const button of document.querySelectorAll(".rest")) if (button.offsetParent) button.click();
  for (const img of document.images) img.loading = "eager";
});

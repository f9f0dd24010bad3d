// One row: its values, the rows that belong to it, and its internal ids last.
const FIRST_FACTS = 8;
const FIRST_CHILDREN = 50;

function showFacts(box, section, cells) {
  const list = add(box, "dl", { className: "facts" });
  for (const cell of cells) {
    const { heading, description, is_masked } = cell.column;
    add(list, "dt", { textContent: heading, dir: "auto" });
    const dd = add(list, "dd");
    showCell(dd, cell, section.folder);
    if (is_masked) add(dd, "small", { textContent: words.masked });
    if (description) add(dd, "small", { textContent: description, dir: "auto" });
  }
}

function titleOf(section, row) {
  const cell = section.cell(row, listed(section)[0].column);
  if (!cell.text || cell.column.is_internal) return say("row", { number: row.number + 1 });
  return cell.files?.[0].name ?? briefly(cell, 70);
}

function headingOf(box, { title, href }, folder, count) {
  const heading = add(box, "h2", { dir: "auto" });
  add(heading, "a", { textContent: title, href: folder + href });
  if (count !== undefined) add(heading, "span", { className: "count", textContent: count.toLocaleString(locale) });
}

async function showChildren(box, section, row, link, isOneOfSeveral) {
  const key = section.keyIn(row, link.to);
  // If another row has this key too, nobody can say whose children they are.
  if (section.having(link.to, key).length !== 1) return;
  const child = link.name === section.name ? section : await openSection(link, section.folder, section.pass);
  if (!child) {
    headingOf(box, link, section.folder);
    return add(box, "p", { className: "note", textContent: words.unreadable });
  }
  const rows = child.byTime(child.having(link.columns, key), 1).filter((each) => each !== row);
  const limits = child.limits.filter(({ isOfRows }) => isOfRows).map(({ text }) => text);
  if (!rows.length && !limits.length) return;
  const column = child.columns.findLast(({ name, references }) => references && link.columns.includes(name));
  const title = isOneOfSeveral && column ? `${link.title} (${column.heading})` : link.title;
  headingOf(box, { ...link, title }, section.folder, rows.length);
  if (limits.length) add(box, "p", { className: "note", textContent: [words.perhapsMore, ...limits].join(" ") });
  if (rows.length) showList(box, child, rows, { most: FIRST_CHILDREN, length: 2000, known: link.columns });
}

function showRecord(box, section, row) {
  const title = titleOf(section, row), cells = section.columns.map((column) => section.cell(row, column));
  add(box, "p", { className: "on-paper", textContent: section.title, dir: "auto" });
  add(add(box, "h1", { tabIndex: -1 }), "bdi", { textContent: title });
  const filled = cells.filter((cell) => cell.text || cell.nested || cell.column.is_masked);
  const isId = (cell) => cell.column.is_internal && !cell.parent;
  const isTitle = ({ column, text }) => column.is_label && text === title && !column.description && !column.is_masked;
  const facts = filled.filter((cell) => !isId(cell) && (cell.parent || cell.files || !isTitle(cell)));
  // With many values, the children would be far down.
  const weightOf = (cell) => (cell.parent ? 6 : ranked(section).find(({ column }) => column === cell.column).weight);
  const isLong = section.children.length && facts.length > FIRST_FACTS + 2;
  const later = isLong ? [...facts].sort((a, b) => weightOf(b) - weightOf(a)).slice(FIRST_FACTS) : [];
  if (facts.length) showFacts(add(box, "div", { className: "card" }), section, facts.filter((cell) => !later.includes(cell)));

  const children = section.children.map((link) => {
    const isOneOfSeveral = link.name === section.name || section.children.some((other) => other !== link && other.name === link.name);
    return showChildren(add(box, "section"), section, row, link, isOneOfSeveral);
  });

  if (later.length) {
    add(box, "h2", { textContent: words.details });
    showFacts(box, section, facts.filter((cell) => later.includes(cell)));
  }
  const foot = add(box, "div", { className: "ids" }), empty = cells.filter((cell) => !filled.includes(cell));
  if (empty.length) add(foot, "p", { textContent: `${words.empty} ${empty.map(({ column }) => column.heading).join(", ")}` });
  const ids = filled.filter(isId);
  if (ids.length) {
    add(foot, "h2", { textContent: words.ids });
    showFacts(foot, section, ids);
  }
  return Promise.all(children);
}

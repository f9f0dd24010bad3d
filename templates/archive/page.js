// Makes a table of the page's JSON Lines. A value only ever becomes a text node.
"use strict";
document.documentElement.className = "scripted";

const FOLDED = 400;
// Laying out 2,000 rows takes a browser seconds, so the others wait until they are asked for.
const FIRST_ROWS = 200;
const PRINTABLE_COLUMNS = 8;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},:]|[^"[\]{},:]+/g;
const ISO = /^([1-9]\d{3}-\d\d-\d\d)(?:(T\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const locale = document.documentElement.lang.replace(/^en$/, "en-GB");
const collator = new Intl.Collator(locale, { numeric: true });
const format = (options) => new Intl.DateTimeFormat(locale, { dateStyle: "medium", ...options });
const days = format({ timeZone: "UTC" });
const asWritten = format({ timeZone: "UTC", timeStyle: "medium" });
const local = format({ timeStyle: "medium" });
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// JSON.parse would round a long number, so each value is kept as it was written.
function valuesOf(line) {
  const values = [];
  let depth = 0, value = "";
  for (const token of line.match(TOKEN)) {
    if (token === "]" || token === "}") depth--;
    if (depth === 1 && token === ":") value = "";
    else if (depth === 1 ? token === "," : token === "}" && !depth) values.push(value.trim());
    else value += token;
    if (token === "[" || token === "{") depth++;
  }
  return values;
}

const textOf = (json) => (json[0] === '"' ? JSON.parse(json) : json === "null" ? "" : json);

function cellOf(column, values, words) {
  const id = textOf(values[column.id_place] ?? "null");
  const json = values[column.place], stored = textOf(json) || id;
  const cell = { stored, text: stored, id, number: /^-?\d/.test(json) ? Number(json) : NaN };
  // A provider's values have no types, so there a time is known by its form.
  const [, day, time, zone] = (/^date|^any/.test(column.type) && ISO.exec(stored)) || [];
  const instant = day && new Date(`${day}${time ?? "T00:00"}${zone ?? "Z"}`);
  if (day && instant.toJSON() && new Date(day).toJSON().startsWith(day)) {
    cell.number = instant.getTime();
    cell.text = (zone ? local : time ? asWritten : days).format(cell.number);
    if (zone) byId("zone").hidden = false;
  } else if (json === "true" || json === "false") cell.text = words[json];
  return cell;
}

function showFile(box, { name, href, is_picture, is_web_page }, words) {
  if (!href) {
    box.append(name);
    return add(box, "small", { textContent: words.missing });
  }
  // In a tab of its own, an HTML or SVG file cannot reach this page.
  const link = add(box, "a", { href, target: "_blank", rel: "noopener noreferrer", download: "" });
  if (is_picture) add(link, "img", { alt: "", loading: "lazy", onerror() { this.remove(); }, src: href });
  link.append(name);
  if (is_web_page) add(box, "small", { textContent: words.webPage });
}

function show(td, cell, links, isShortened, words) {
  if (!cell.text) return;
  const box = add(td, "div", { dir: "auto" });
  if (cell.id || cell.text !== cell.stored) box.title = cell.id || cell.stored;
  if (links) for (const link of links) showFile(box, link, words);
  else if (cell.text.length <= FOLDED) box.append(cell.text);
  else {
    const end = cell.text.slice(0, FOLDED / 2).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, "").length;
    box.append(cell.text.slice(0, end));
    const more = add(box, "details");
    add(more, "summary", { textContent: words.more, className: "on-screen" });
    more.append(cell.text.slice(end).trimStart());
  }
  if (isShortened) add(box, "small", { textContent: words.shortened });
}

function compare(a, b) {
  if (isNaN(a.number) !== isNaN(b.number)) return isNaN(a.number) ? 1 : -1;
  // Where two numbers differ only past the 15th digit, their digits decide.
  const sign = a.number < 0 && a.stored[0] === "-" ? -1 : 1;
  return a.number - b.number || sign * collator.compare(a.stored, b.stored);
}

function sort(th, place, rows) {
  const sign = th.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of th.parentNode.children) other.removeAttribute("aria-sort");
  th.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort(({ cells: { [place]: a } }, { cells: { [place]: b } }) => !a.text - !b.text || sign * compare(a, b));
}

function search(query, rows, words) {
  const wanted = folded(query).split(/\s+/);
  let found = 0;
  for (const row of rows) {
    row.text ??= folded(row.cells.map((cell) => `${cell.text} ${cell.stored} ${cell.id}`).join(" "));
    row.isHidden = !wanted.every((word) => row.text.includes(word));
    found += !row.isHidden;
  }
  const parts = { count: found.toLocaleString(locale), total: rows.length.toLocaleString(locale), query };
  byId("found").textContent = query ? words.found.replace(/\{(\w+)\}/g, (_, name) => parts[name]) : "";
}

function start() {
  const { columns, links, shortened } = JSON.parse(byId("layout").textContent);
  const table = document.querySelector("table"), words = table.dataset;
  const head = table.createTHead().insertRow(), body = table.createTBody();
  const rows = byId("rows").textContent.split("\n").map(valuesOf).map((values, number) => ({
    number,
    cells: columns.map((column) => cellOf(column, values, words)),
  }));
  const filled = [], empty = [];
  columns.forEach((column, at) => {
    const className = column.type === "integer" || column.type === "number" ? "number" : "";
    if (rows.some((row) => row.cells[at].text)) filled.push({ ...column, at, className });
    else if (!column.is_masked) empty.push(column.heading);
  });

  function rowOf({ number, cells }) {
    const tr = document.createElement("tr");
    for (const { heading, place, at, className } of filled) {
      const td = add(tr, "td", { className });
      td.dataset.heading = heading;
      show(td, cells[at], links[`${number},${place}`], shortened[number]?.includes(place), words);
    }
    return tr;
  }

  function draw(most) {
    const found = rows.filter((row) => !row.isHidden);
    body.replaceChildren(...found.slice(0, most).map((row) => (row.tr ??= rowOf(row))));
    byId("all").hidden = found.length <= most;
  }

  for (const { heading, at, className } of filled) {
    const th = add(head, "th", { scope: "col", className });
    const onclick = () => {
      sort(th, at, rows);
      draw(FIRST_ROWS);
    };
    add(th, "button", { textContent: heading, dir: "auto", onclick });
  }
  draw(FIRST_ROWS);
  table.classList.toggle("wide", head.cells.length > PRINTABLE_COLUMNS);
  byId("empty").hidden = !empty.length;
  byId("empty").lastElementChild.textContent = empty.join(", ");
  byId("zone").lastElementChild.textContent = local.resolvedOptions().timeZone;
  byId("search").oninput = ({ target }) => {
    search(target.value.trim(), rows, words);
    draw(FIRST_ROWS);
  };
  byId("all").onclick = () => {
    draw(rows.length);
    // The button is gone, and a keyboard or a screen reader goes on from here.
    Object.assign(body.rows[FIRST_ROWS], { tabIndex: -1 }).focus();
  };
  addEventListener("beforeprint", () => {
    draw(rows.length);
    for (const img of table.querySelectorAll("img")) img.loading = "eager";
  });
}

addEventListener("DOMContentLoaded", () => {
  // If this browser cannot make the table, the rows as they are stored come back.
  document.documentElement.className = "";
  start();
  document.documentElement.className = "scripted";
});

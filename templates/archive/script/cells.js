// Draws one value.
const FOLDED = 600;
const MOST_PARTS = 500;

const cut = (text, length) => text.slice(0, length).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, "");
const briefly = (cell, length) => cell.brief?.() ?? (cell.text.length > length ? `${cut(cell.text, length)}…` : cell.text);

function showFile(box, { name, href, is_picture, is_web_page }, folder) {
  if (!href) {
    box.append(name);
    return add(box, "small", { textContent: words.missing });
  }
  href = folder + href;
  // In a tab of its own, an HTML or SVG file cannot reach this page.
  const link = add(box, "a", { href, className: "file", target: "_blank", rel: "noopener noreferrer", download: "" });
  if (is_picture) add(link, "img", { alt: "", loading: "lazy", onerror() { this.remove(); }, src: href });
  link.append(name);
  if (is_web_page) add(box, "small", { textContent: words.webPage });
}

function showText(box, text) {
  if (text.length <= FOLDED) return box.append(text);
  const start = cut(text, FOLDED / 2);
  box.append(start);
  const more = add(box, "details");
  add(more, "summary", { textContent: words.more, className: "on-screen" });
  more.append(text.slice(start.length).trimStart());
}

// What is too deep or too much to lay out stays as it was written.
function showNested(box, json, room, depth = 0) {
  if (!/^(\[|\{)/.test(json)) return showText(box, valueOf(json, "any", false).text || "–");
  const parts = partsOf(json);
  if (depth > 5 || (room.parts -= parts.length) < 0) return showText(box, json);
  if (!parts.length) return box.append("–");
  const list = json[0] === "[" ? add(box, "ul") : add(box, "dl", { className: "facts" });
  for (const [name, value] of parts) {
    if (name) add(list, "dt", { textContent: JSON.parse(name), dir: "auto" });
    showNested(add(add(list, name ? "dd" : "li"), "div", { className: "value", dir: "auto" }), value, room, depth + 1);
  }
}

// In a list it is cut at `length`, and may link to its record.
function showCell(parent, cell, folder, length, href) {
  if (!cell.text) return;
  href ??= cell.parent;
  const box = add(parent, href && !cell.files ? "a" : "div", { className: "value", dir: "auto", href });
  if (cell.id || cell.day) box.title = cell.id || cell.stored;
  if (cell.files) for (const file of cell.files) showFile(box, file, folder);
  else if (length || href) box.append(briefly(cell, length ?? FOLDED));
  else if (cell.nested) showNested(box, cell.nested, { parts: MOST_PARTS });
  else showText(box, cell.text);
  box.classList.toggle("long", cell.text.length > 80);
  if (cell.isShortened) add(parent, "small", { textContent: words.shortened });
}

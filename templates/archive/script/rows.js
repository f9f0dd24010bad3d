// A section's rows, and the addresses of their records.

// parents.py has the same rule.
function keyOf(values) {
  const key = values.map((value) => (value[0] === '"' ? value.slice(1, -1) : value)).join("\n");
  return values.includes("null") || /[█…]/.test(key) ? undefined : key;
}

const addressOf = (names, key) => `#${new URLSearchParams(key.split("\n").map((value, at) => [names[at], value]))}`;
const asName = (text) => (/^\d+$/.test(text) ? `#${text}` : text);

// It is taken apart only when needed, as a search of all sections looks at few rows closely.
class Row {
  constructor(line, number) {
    Object.assign(this, { line, number, cells: {} });
  }

  get values() {
    return (this.parts ??= partsOf(this.line).map(([, value]) => value));
  }
}

class Section {
  // `folder` leads from the open page to the sections' pages.
  constructor({ layout, lines, limits }, folder, isOpen) {
    Object.assign(this, JSON.parse(layout), { limits, folder, indexes: {} });
    this.page = isOpen ? "" : folder + this.href;
    this.rows = lines.split("\n").map((line, number) => new Row(line, number));
  }

  keyIn(row, names) {
    return keyOf(names.map((name) => row.values[this.names.indexOf(name)] ?? "null"));
  }

  having(names, key) {
    const index = (this.indexes[JSON.stringify(names)] ??= new Map());
    if (!index.size) {
      for (const row of this.rows) {
        const own = this.keyIn(row, names);
        if (index.has(own)) index.get(own).push(row);
        else index.set(own, [row]);
      }
    }
    return (key !== undefined && index.get(key)) || [];
  }

  // By its key, which is the same in the next export, or else by its place.
  address(row) {
    const key = this.key.length ? this.keyIn(row, this.key) : undefined;
    return this.page + (this.having(this.key, key).length === 1 ? addressOf(this.key, key) : `#${row.number + 1}`);
  }

  at(hash) {
    if (/^#\d+$/.test(hash)) return this.rows[hash.slice(1) - 1];
    const pairs = new URLSearchParams(hash.slice(1));
    const found = this.having([...pairs.keys()], [...pairs.values()].join("\n"));
    if (found.length === 1) return found[0];
  }

  cell(row, column) {
    return (row.cells[column.place] ??= this.cellOf(row, column));
  }

  cellOf(row, column) {
    const { place, references = [] } = column, id = row.values[column.stored_place] ?? "null";
    const cell = row.values[place] === "null" ? valueOf(id, "any") : valueOf(row.values[place], column.type);
    Object.assign(cell, { column, id: textOf(id), files: this.links[`${row.number},${place}`] });
    // "49.99 EUR" sorts as the number that it was made from.
    if (!column.is_lookup && isNaN(cell.number) && /^-?\d/.test(id) && /^-?\d/.test(cell.text)) cell.number = Number(id);
    cell.isShortened = this.shortened[row.number]?.includes(place);
    for (const { section, to, places } of references) {
      const key = keyOf(places.map((at) => row.values[at])), known = this.parents[place] ?? {};
      const [holder, label] = Object.hasOwn(known, key) ? known[key] : [];
      if (key === undefined || holder !== section) continue;
      cell.parent = this.folder + this.above[section].href + addressOf(to, key);
      if (label) Object.assign(cell, { id: cell.stored, stored: label, text: asName(valueOf(JSON.stringify(label), "any").text), number: NaN });
    }
    if (column.is_label && !cell.day) cell.text = asName(cell.text);
    return cell;
  }

  // Rows with no value come last, either way.
  sorted(rows, column, sign) {
    const collator = new Intl.Collator(locale, { numeric: true });
    const compare = (a, b) => {
      if (isNaN(a.number) !== isNaN(b.number)) return isNaN(a.number) ? 1 : -1;
      // Where two numbers differ only past the 15th digit, their digits decide.
      return a.number - b.number || (a.number < 0 && a.stored[0] === "-" ? -1 : 1) * collator.compare(a.stored, b.stored);
    };
    const pairs = rows.map((row) => [this.cell(row, column), row]);
    return pairs.sort(([a], [b]) => !a.text - !b.text || sign * compare(a, b)).map(([, row]) => row);
  }

  get timeColumn() {
    return this.columns.find((column) => column.place === this.time);
  }

  byTime(rows, sign) {
    return this.timeColumn && !this.is_ordered ? this.sorted(rows, this.timeColumn, sign) : rows;
  }
}

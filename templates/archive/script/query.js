// Reads what a person types: words, and dates, amounts and numbers in the forms that people use.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const CURRENCY = String.raw`(?:\p{Sc}|eur(?:os?)?|usd|gbp|chf|uah|pln|грн\.?)`;
const NUMBER = String.raw`\d{1,3}(?:[ '’]\d{3})+[.,]\d\d?|\d(?:[\d.,'’]*\d)?`;
let months, shownDates;

// In the page's language, the reader's and English. Some languages bend a month after its day.
function monthNames() {
  const names = new Map([["sep", 9]]);
  for (const language of new Set([locale, navigator.language.split(/[-@_]/)[0], "en-GB"])) {
    for (const options of [{ month: "long" }, { month: "short" }, { month: "long", day: "numeric" }, { month: "short", day: "numeric" }]) {
      const written = new Intl.DateTimeFormat(language, { ...options, calendar: "gregory" });
      for (let month = 1; month <= 12; month++) {
        const name = folded(written.formatToParts(new Date(2001, month - 1, 15)).find(({ type }) => type === "month").value).replace(/\.$/, "");
        if (/^\p{L}+$/u.test(name) && !names.has(name)) names.set(name, month);
      }
    }
  }
  return names;
}

const fullYear = (year) => (year?.length === 2 ? [1900 + +year, 2000 + +year] : [year && +year]);
const isADay = ([year, month, day]) => month <= 12 && new Date(year ?? 2000, month - 1, day ?? 1).getMonth() === month - 1;
const daysOf = (year, ...readings) => fullYear(year).flatMap((full) => readings.map(([month, day]) => [full, +month, day && +day])).filter(isADay);

// 1,234 is a thousand in one country and barely one in another.
function amountsOf(typed) {
  const digits = typed.replace(/[ '’]/g, ""), found = [];
  for (const [group, point] of [[",", "."], [".", ","]]) {
    const form = new RegExp(`^(\\d+|[1-9]\\d{0,2}(?:[${group}]\\d{2,3})*[${group}]\\d{3})(?:[${point}](\\d+))?$`);
    const [, whole, part = ""] = form.exec(digits) ?? [], decimals = part.replace(/0+$/, "");
    if (whole) found.push(whole.replaceAll(group, "") + (decimals ? `\\.${decimals}0*` : "(\\.0+)?"));
  }
  return found;
}

// Each term is a test of a cell. A row is found if every term holds for some cell of it.
function queryOf(typed) {
  months ??= monthNames();
  const terms = [], notes = [], month = `(${[...months.keys()].join("|")})\\.?`;
  let rest = ` ${folded(typed).replace(/\s+/g, " ").replaceAll("−", "-")} `;
  const take = (pattern, termOf) => {
    rest = rest.replace(new RegExp(` ${pattern},?(?= )`, "gu"), (all, ...parts) => {
      const term = termOf(all.trim().replace(/,$/, ""), ...parts);
      return term ? (terms.push(term), " ") : all;
    });
  };
  // A date may also stand in a text, as it was typed.
  const onDays = (text, days) => days.length && ((cell) => (cell.day
    ? days.some((day) => day.every((part, at) => !part || part === cell.day[at]))
    : cell.folded.includes(text)));
  const DAY = String.raw`(\d\d?)(?:st|nd|rd|th|er|\.?[º°]|\.)?`, YEAR = String.raw`(?:,? (?:del? )?(\d{4})(?: р\.?)?)?`;

  take(String.raw`(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)`, (text, one, _, other, year) => {
    const days = daysOf(year, [other, one], [one, other]), readings = daysOf(year, [other, one]).slice(-1).concat(daysOf(year, [one, other]).slice(-1));
    const [first, second] = readings.map(([y, m, d]) => new Date(y, m - 1, d).toLocaleDateString(locale, { dateStyle: "long" }));
    if (second && first !== second) notes.push(say("ambiguous", { typed: text, one: first, other: second }));
    return onDays(text, days);
  });
  take(String.raw`(\d{4})[/.-](\d\d?)[/.-](\d\d?)`, (text, year, m, day) => onDays(text, daysOf(year, [m, day])));
  take(String.raw`(\d{4})[/-](\d\d)`, (text, year, m) => onDays(text, daysOf(year, [m])));
  take(String.raw`(\d\d?)/(\d{4})`, (text, m, year) => onDays(text, daysOf(year, [m])));
  take(`${DAY} (?:de )?${month}${YEAR}`, (text, day, name, year) => onDays(text, daysOf(year, [months.get(name), day])));
  take(`${month} ${DAY}${YEAR}`, (text, name, day, year) => onDays(text, daysOf(year, [months.get(name), day])));
  take(`${month}${YEAR}`, (text, name, year) => onDays(text, daysOf(year, [months.get(name)])));
  take(`(?:#|№) ?([^ ]+)`, (_, number) => {
    const whole = new RegExp(`(^|[^\\p{L}\\d])${escaped(number)}($|[^\\p{L}\\d])`, "u");
    return (cell) => !cell.day && (isNaN(cell.number) || cell.column.is_label || cell.column.is_internal) && whole.test(cell.folded);
  });
  take(`(-?)(${CURRENCY} ?)?(-?)(${NUMBER})( ?${CURRENCY})?`, (text, sign, before, minus, number, after) => {
    const amounts = amountsOf(number), isMoney = before || after;
    if (!amounts.length || !(isMoney || /\D/.test(number))) return;
    const whole = new RegExp(`${sign || minus ? "-" : "(^|[^\\d.])"}(${amounts.join("|")})(?!\\.?\\d)`);
    return (cell) => (!cell.day && !cell.column.is_internal && whole.test(cell.stored)) || cell.folded.includes(text);
  });
  const plain = rest.split(" ").filter(Boolean);
  for (const word of plain) terms.push((cell) => cell.folded.includes(word));
  return { terms, plain, notes };
}

// Whether a cell could show the word although its row's line does not have it.
function mayBeMadeUp(section, word) {
  const noughts = (text) => text.replace(/\d/g, "0");
  const moments = () => Array.from({ length: 12 }, (_, month) => format("medium", "UTC").format(Date.UTC(2001, month, 10, 10 + month)));
  shownDates ??= noughts(folded(moments().join(" ")));
  section.added ??= folded([
    words.true, words.false,
    ...Object.values(section.parents).flatMap((known) => Object.values(known).map(([, label]) => valueOf(JSON.stringify(label), "any").text + label)),
    ...Object.values(section.links).flat().map(({ name }) => name),
  ].join(" "));
  return /[:,"\\#]/.test(word) || shownDates.includes(noughts(word)) || section.added.includes(word);
}

// Spares most rows being taken apart. An escape can hide any character.
function candidates(section, plain) {
  const stored = plain.filter((word) => !mayBeMadeUp(section, word));
  if (!stored.length) return section.rows;
  return section.rows.filter(({ line }) => {
    const text = folded(line);
    return stored.every((word) => text.includes(word)) || /\\[u/]/.test(line);
  });
}

// The rows that are found, each with the cells that it was found by.
function search(section, { terms, plain }) {
  const rows = candidates(section, plain);
  const among = (withIds) => rows.flatMap((row) => {
    const cells = section.columns.map((column) => section.cell(row, column)).filter((cell) => withIds || !(cell.column.is_internal && /^\d+$/.test(cell.stored)));
    for (const cell of cells) {
      cell.readable ??= folded([cell.text, cell.stored, ...(cell.files ?? []).map(({ name }) => name)].join("\n"));
      cell.folded = withIds || !/^\d*$/.test(cell.id) ? `${cell.readable}\n${folded(cell.id)}` : cell.readable;
    }
    const hits = terms.map((term) => cells.filter(term));
    return hits.every((found) => found.length) ? [[row, hits]] : [];
  });
  // One row's id is often another's number, so ids count only where nothing else is found.
  const found = among(false);
  return new Map(found.length ? found : among(true));
}

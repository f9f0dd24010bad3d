// Reads values from JSON, and writes them as a person would.
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},:]|[^"[\]{},:]+/g;
const ISO = /^([1-9]\d{3}-\d\d-\d\d)(?:(T\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const locale = document.documentElement.lang.replace(/^en$/, "en-GB");
const words = {};
const byId = (id) => document.getElementById(id);
const say = (name, parts) => words[name].replace(/\{(\w+)\}/g, (_, part) => parts[part].toLocaleString(locale));
const formats = {};
const format = (timeStyle, timeZone) => (formats[[timeStyle, timeZone]] ??= new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle, timeZone }));
const textOf = (json) => (json[0] === '"' ? JSON.parse(json) : json === "null" ? "" : json);

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// The names and values of an object or an array. JSON.parse would round a long number.
function partsOf(json) {
  const parts = [];
  let depth = 0, name, value = "";
  for (const token of json.match(TOKEN)) {
    if (token === "]" || token === "}") depth--;
    if (depth === 1 && token === ":") [name, value] = [value, ""];
    else if (depth === 1 ? token === "," : !depth && /^[\]}]/.test(token)) {
      if (value.trim()) parts.push([name, value.trim()]);
      value = "";
    } else if (depth) value += token;
    if (token === "[" || token === "{") depth++;
  }
  return parts;
}

// Applications keep JSON in text columns too.
function nestedIn(json, text) {
  if (!/^(\[|\{)/.test(text)) return;
  try {
    if (json !== text) JSON.parse(text);
    return text;
  } catch {}
}

// As names and values on one line.
function flat(json, depth = 0) {
  if (depth > 6 || !/^(\[|\{)/.test(json)) return valueOf(json, "any", false).text;
  const parts = partsOf(json).map(([name, value]) => [name, flat(value, depth + 1)]);
  return parts.filter(([, text]) => text).map(([name, text]) => (name ? `${JSON.parse(name)}: ${text}` : text)).join(", ");
}

function valueOf(json, type, mayNest = true) {
  const stored = textOf(json);
  const value = { stored, text: stored, number: /^-?\d/.test(json) ? Number(json) : NaN };
  // A provider's values have no types, so there a time is known by its form.
  const [, day, time, zone] = (/^date|^any/.test(type) && ISO.exec(stored)) || [];
  const instant = day && new Date(`${day}${time ?? "T00:00"}${zone ?? "Z"}`);
  if (day && instant.toJSON() && new Date(day).toJSON().startsWith(day)) {
    const timeZone = zone ? undefined : "UTC";
    value.number = instant.getTime();
    value.text = format(time && "medium", timeZone).format(instant);
    value.brief = () => format(time && "short", timeZone).format(instant);
    value.day = zone ? [instant.getFullYear(), instant.getMonth() + 1, instant.getDate()] : day.split("-").map(Number);
    if (zone) byId("zone").textContent ||= `· ${words.zone} ${format().resolvedOptions().timeZone}`;
  } else if (json === "true" || json === "false") value.text = words[json];
  else if (mayNest && (value.nested = nestedIn(json, stored))) value.text = flat(stored);
  return value;
}

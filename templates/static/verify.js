// The /verify page. Every sentence comes from the page, which is translated.

import { check } from "./verify-check.js";

const LONGEST_LIST = 20;
const language = document.documentElement.lang || undefined;
const byId = (id) => document.getElementById(`verify-${id}`);
const form = byId("form");
const sentences = byId("sentences").content;
let running = null;

function sentence(name, values = {}) {
  const element = sentences.querySelector(`[data-name="${name}"]`).cloneNode(true);
  for (const slot of element.querySelectorAll("[data-slot]")) {
    slot.textContent = values[slot.dataset.slot];
  }
  return element;
}

function filled(name, values) {
  const element = sentence(name);
  element.textContent = element.textContent.replace(/\{(\w+)\}/g, (_, key) =>
    values[key].toLocaleString(language),
  );
  return element;
}

function list(items, toElement) {
  const element = document.createElement("ul");
  element.append(...items.slice(0, LONGEST_LIST).map(toElement));
  if (items.length > LONGEST_LIST) {
    element.append(filled("more", { count: items.length - LONGEST_LIST }));
  }
  return element;
}

function describeExport({ subject, snapshot_at: snapshot, export_id: id, ...facts }) {
  const style = { dateStyle: "long", timeStyle: "long" };
  const summary = sentence("facts", {
    subject: subject.label || `${subject.kind} ${subject.id}`,
    snapshot: new Date(snapshot).toLocaleString(language, style),
    id,
  });
  if (!facts.open_checks.length) return [summary, sentence("export_complete")];
  const titles = new Map(facts.sections.map(({ name, title }) => [name, title]));
  const cuts = facts.open_checks.filter(({ kind }) => kind === "truncated");
  const describeCut = ({ section, exported, total }) =>
    filled(total ? "cut" : "cut_uncounted", {
      section: titles.get(section) || section, exported, total,
    });
  return [summary, sentence("export_incomplete"), ...(cuts.length ? [list(cuts, describeCut)] : [])];
}

function stop() {
  running?.abort();
  byId("progress").hidden = true;
  byId("result").replaceChildren();
}

function describeCheck(receipt, systemFiles = []) {
  const checked = sentence("checked");
  const items = checked.querySelector("ul");
  items.append(sentence(`receipt_is_${receipt}`));
  if (systemFiles.length) items.append(sentence("system_files", { where: summarise(systemFiles) }));
  return checked;
}

function summarise(names) {
  const ownNames = [...new Set(names.map((name) => name.split("/").at(-1)))];
  return [...ownNames.slice(0, 5), ...(ownNames.length > 5 ? ["…"] : [])].join(", ");
}

function showResult({ verdict, findings, facts, receipt, systemFiles, isUnreachable }) {
  stop();
  const result = sentence(verdict);
  if (findings) {
    const [heading] = result.children;
    heading.after(list(findings, ({ kind, where }) => sentence(`found_${kind}`, { where })));
  }
  if (["wrong", "unsigned"].includes(receipt) && verdict !== "zipped_again") {
    const name = `receipt-${facts.export_id}.json`;
    result.append(sentence("receipt_names", { receipt: name, signature: `${name}.sig` }));
  }
  if (isUnreachable) result.append(sentence("records_unreachable"));
  byId("result").append(result);
  byId("result").focus();
  if (facts) result.append(...describeExport(facts), describeCheck(receipt, systemFiles));
  result.scrollIntoView({ block: "nearest" });
}

function showProgress({ stage, percent }) {
  byId("stage").textContent = sentence(`stage_${stage}`).textContent;
  byId("bar").value = percent;
  byId("progress").hidden = false;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  stop();
  showProgress({ stage: "file", percent: 0 });
  const { signal } = (running = new AbortController());
  const [archive, receipt, signature] = ["archive", "receipt", "signature"].map(
    (id) => byId(id).files[0],
  );
  const result = await check({ archive, receipt, signature }, form.dataset, signal, showProgress);
  if (!signal.aborted) showResult(result);
});

// A verdict must not stay on screen beside files that it was not about.
form.addEventListener("change", () => {
  stop();
  byId("receipt").required = byId("signature").files.length > 0;
});
byId("stop").addEventListener("click", () => {
  stop();
  byId("start").focus();
});

form.hidden = false;
byId("commands").open = false;

// The /verify page. Every sentence comes from the page, which is translated.

import { checkFolder } from "./verify-folder.js";
import { reader } from "./verify-read.js";
import * as records from "./verify-records.js";
import { canCheckSignatures } from "./verify-signature.js";
import { checkZip } from "./verify-zip.js";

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

function showResult({ verdict, findings, facts, proof, namesReceipt }) {
  stop();
  const result = sentence(verdict);
  if (findings?.length) {
    const [heading] = result.children;
    heading.after(list(findings, ({ kind, where }) => sentence(`found_${kind}`, { where })));
  }
  if (namesReceipt) {
    const name = `receipt-${facts.export_id}.json`;
    result.append(sentence("receipt_names", { receipt: name, signature: `${name}.sig` }));
  }
  if (facts) result.append(...describeExport(facts), sentence(`checked_${proof}`));
  byId("result").append(result);
  byId("result").focus();
  result.scrollIntoView({ block: "nearest" });
}

// On the page's own thread, because a worker would have to be fetched, and this also runs offline.
async function check(signal) {
  if (!(await canCheckSignatures())) return { verdict: "unsupported" };
  const keys = await records.keys(form.dataset.allowedSigners);
  if (!keys) return { verdict: "unreachable" };
  const [archive, receipt, signature] = ["archive", "receipt", "signature"].map(
    (id) => byId(id).files[0],
  );
  const files = archive ? [archive] : [...byId("folder").files];
  const pieces = reader(files, signal, (share) => (byId("bar").value = share));
  return archive
    ? checkZip({ archive, receipt, signature }, keys, pieces)
    : checkFolder(files, keys, pieces);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  stop();
  byId("bar").value = 0;
  byId("progress").hidden = false;
  const { signal } = (running = new AbortController());
  const result = await check(signal).catch((error) => {
    if (!signal.aborted) console.error(error);
    return { verdict: "unreadable" };
  });
  if (!signal.aborted) showResult(result);
});

form.addEventListener("change", ({ target }) => {
  // A verdict must not stay on screen beside files that it was not about.
  stop();
  const others = target === byId("folder") ? ["archive", "receipt", "signature"] : ["folder"];
  for (const id of others) byId(id).value = "";
  byId("archive").required = !byId("folder").files.length;
  byId("receipt").required = byId("signature").files.length > 0;
  byId("receipts").hidden = !byId("archive").files.length;
});
byId("stop").addEventListener("click", () => {
  stop();
  byId("start").focus();
});

form.hidden = false;
byId("commands").open = false;

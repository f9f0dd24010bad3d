// The /verify page. Every sentence comes from the page, which is translated.

const LONGEST_LIST = 20;
const language = document.documentElement.lang || undefined;
const byId = (id) => document.getElementById(`verify-${id}`);
const form = byId("form");
const sentences = byId("sentences").content;
let worker = null;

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
  if (!facts.open_checks.length) return [summary, sentence("complete")];
  const titles = new Map(facts.sections.map(({ name, title }) => [name, title]));
  const cuts = facts.open_checks.filter(({ kind }) => kind === "truncated");
  const describeCut = ({ section, exported, total }) =>
    filled(total ? "cut" : "cut_uncounted", {
      section: titles.get(section) || section, exported, total,
    });
  return [summary, sentence("incomplete"), ...(cuts.length ? [list(cuts, describeCut)] : [])];
}

function stop() {
  worker?.terminate();
  worker = null;
  byId("progress").hidden = true;
  byId("result").replaceChildren();
}

function showResult({ verdict, findings, facts }) {
  stop();
  const result = sentence(verdict);
  if (findings) {
    const [heading] = result.children;
    heading.after(list(findings, ({ kind, where }) => sentence(`found_${kind}`, { where })));
  }
  byId("result").append(result);
  byId("result").focus();
  if (facts) result.append(...describeExport(facts));
  result.scrollIntoView({ block: "nearest" });
}

function showProgress({ stage, percent }) {
  byId("stage").textContent = sentence(`stage_${stage}`).textContent;
  byId("bar").value = percent;
  byId("progress").hidden = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  stop();
  showProgress({ stage: "file", percent: 0 });
  worker = new Worker(new URL("./verify-worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => (data.verdict ? showResult(data) : showProgress(data));
  worker.onerror = () => showResult({ verdict: "unsupported" });
  const [archive, receipt, signature] = ["archive", "receipt", "signature"].map(
    (id) => byId(id).files[0],
  );
  worker.postMessage({ base: form.dataset.base, archive, receipt, signature });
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

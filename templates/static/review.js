// The reviewer's page. Its forms work without this, which adds selecting, keys and keeping one's place.
import { ask, isRefused } from "./page.js";

const review = document.getElementById("review");
const values = document.getElementById("values");
const form = document.getElementById("strike");
const said = document.getElementById("said");
const { text, reason, words } = form.elements;
const here = new URL(review.dataset.changes, location);
const PLACE = `provibr-review ${here.pathname}`;

let current = null;
let sending = Promise.resolve();

// None is a struck text: a value's id is an HMAC.
function remember() {
  const from = here.searchParams.has("search") ? null : here.searchParams.get("from");
  try {
    localStorage.setItem(PLACE, JSON.stringify({ id: current?.id, from, reason: reason.value }));
  } catch {
    // Where storage is blocked, the browser's own scrolling must do.
  }
}

function remembered() {
  try {
    return JSON.parse(localStorage.getItem(PLACE)) ?? {};
  } catch {
    return {};
  }
}

// Only editable text has a caret to select with. Nothing typed gets into it.
function makeCurrent(value) {
  if (value === current) return;
  for (const name of ["contenteditable", "role", "aria-readonly", "aria-labelledby"]) {
    current?.querySelector(".text").removeAttribute(name);
  }
  current = value;
  const heading = Object.assign(value.querySelector("h3"), { id: `h${value.id}` });
  const content = value.querySelector(".text");
  Object.assign(content, { contentEditable: "true", role: "textbox", ariaReadOnly: "true" });
  Object.assign(content, { spellcheck: false, inputMode: "none" });
  content.setAttribute("aria-labelledby", heading.id);
  remember();
}

function goTo(value, block = "nearest") {
  if (!value?.matches(".value")) return;
  makeCurrent(value);
  const content = value.querySelector(".text");
  content.focus({ preventScroll: true });
  getSelection().collapse(content, 0);
  if (block) value.scrollIntoView({ block });
}

function selectNextHighlight() {
  const from = getSelection().focusNode;
  const isAhead = (mark) =>
    !values.contains(from) ||
    (from.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING && from !== mark);
  const marks = [...values.querySelectorAll("mark")];
  const mark = marks.find(isAhead) ?? marks[0];
  if (!mark) return;
  goTo(mark.closest(".value"));
  getSelection().selectAllChildren(mark);
}

// What is selected in one value is the text to strike.
function takeSelection() {
  const selection = getSelection();
  const inside = (node) => (node?.closest ? node : node?.parentElement)?.closest(".value .text");
  const content = inside(selection.anchorNode);
  if (!content || selection.isCollapsed) return;
  const range = selection.getRangeAt(0).cloneRange();
  // A triple click, or a long drag, ends outside the value.
  if (!content.contains(range.startContainer)) range.setStart(content, 0);
  if (!content.contains(range.endContainer)) range.setEnd(content, content.childNodes.length);
  text.value = range.toString().replace(/\s+/g, " ").trim();
  say("");
}

function say(sentence, isRefusal = false) {
  said.textContent = sentence;
  said.classList.toggle("refused", isRefusal);
}

async function showChanges() {
  const url = new URL(here);
  url.searchParams.set("changes", "");
  const answer = await ask(url);
  if (!answer?.ok) return false;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const wasInList = document.getElementById("strikes").contains(document.activeElement);
  document.getElementById("strikes").replaceWith(fresh.getElementById("strikes"));
  for (const value of fresh.querySelectorAll(".value")) {
    const old = document.getElementById(value.id);
    if (!old || old.dataset.strikes === value.dataset.strikes) continue;
    const hadFocus = old.contains(document.activeElement);
    old.replaceWith(value);
    if (hadFocus) goTo(value, null);
    else if (old === current) makeCurrent(value);
  }
  if (wasInList) (document.querySelector("#strikes button") ?? text).focus();
  return true;
}

async function send(action, body) {
  const answer = await ask(action, { method: "POST", body, headers: { Accept: "application/json" } });
  if (isRefused(answer)) return sendAsForm(action, body);
  if (answer?.ok && (await showChanges())) {
    if (text.value === body.get("text")) text.value = "";
    return say(review.dataset.saved);
  }
  const problem = answer?.ok ? null : await answer?.json().catch(() => null);
  say(problem?.detail ?? review.dataset.failed, true);
}

// A form finds its way through the sign-in, and back with what was typed.
function sendAsForm(action, body) {
  const plain = Object.assign(document.createElement("form"), { method: "post", action });
  for (const [name, value] of body) {
    plain.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.appendChild(plain).submit();
}

review.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  if (target.id === "search") return;
  event.preventDefault();
  const action = submitter.getAttribute("formaction") ?? target.getAttribute("action");
  const body = new URLSearchParams(new FormData(target, submitter));
  say("");
  // In order, however quickly the keys are pressed.
  sending = sending.then(() => send(action, body));
});

function showWords() {
  document.getElementById("words").hidden = words.disabled = reason.value !== "";
}

function nextReason() {
  reason.selectedIndex = (reason.selectedIndex + 1) % reason.length;
  showWords();
  remember();
  say(reason.selectedOptions[0].text);
}

const press = (selector, within) => within?.querySelector(selector)?.click();
// Once the strikes on their way have arrived.
const pressLater = (selector) => sending.then(() => press(selector, review));

function goOn() {
  const next = current ? current.nextElementSibling : values.firstElementChild;
  if (next) goTo(next);
  else pressLater("[rel=next]");
}

const KEYS = {
  j: goOn,
  k: () => goTo(current?.previousElementSibling ?? current),
  n: selectNextHighlight,
  s: () => press("[data-key=s]", current),
  w: () => press("[data-key=w]", current),
  e: () => press("[data-key=e]", form),
  u: () => pressLater("#strikes [data-own] button"),
  r: nextReason,
  "/": () => document.querySelector("#search [name=q]").focus(),
};

addEventListener("keydown", (event) => {
  const { key, code, target, ctrlKey, metaKey, altKey } = event;
  if (key === "Escape") goTo(current);
  if (ctrlKey || metaKey || altKey || target.matches("input, select")) return;
  // On a Cyrillic keyboard, a key goes by its place.
  const act = KEYS[/^[ -~]$/.test(key) ? key : code.replace("Key", "").toLowerCase()];
  if (!act) return;
  event.preventDefault();
  takeSelection();
  act();
});

values.addEventListener("beforeinput", (event) => event.preventDefault());
values.addEventListener("focusin", ({ target }) => makeCurrent(target.closest(".value")));
values.addEventListener("pointerdown", ({ target }) => {
  if (target.closest(".value")) makeCurrent(target.closest(".value"));
});
values.addEventListener("click", ({ target }) => {
  if (target.matches("mark") && getSelection().isCollapsed) getSelection().selectAllChildren(target);
});
document.addEventListener("selectionchange", () => document.activeElement === text || takeSelection());
reason.addEventListener("change", showWords);
reason.addEventListener("change", remember);

const before = remembered();
const isTyped = Boolean(text.value || words.value);
if (!isTyped && before.reason) reason.value = before.reason;
if (Number(before.from) && !here.search && !isTyped && location.pathname === here.pathname) {
  location.replace(`${here.pathname}?${new URLSearchParams({ from: before.from })}`);
}
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
goTo(document.getElementById(before.id), isReload ? null : "center");
showWords();
document.getElementById("keys").hidden = false;

// What every signed-in page does: it clears once its reader has gone, and keeps a form's place.
import { showLocalTimes } from "./times.js";

export const isEmbedded = parent !== window;
// Aborted once the page has been cleared.
export const life = new AbortController();

const viewer = document.body.dataset.viewer;
const ANSWER_MILLISECONDS = 8000;
const WATCH_MILLISECONDS = 5000;
const RENEWAL_MILLISECONDS = 15000;
const UNSENT_MILLISECONDS = 10 * 60 * 1000;

// The address for a script's request, which is answered for this page's reader alone.
export function address(path) {
  const url = new URL(path, new URL("..", import.meta.url));
  if (viewer) url.searchParams.set("viewer", viewer);
  url.searchParams.set("language", document.documentElement.lang);
  return url;
}

// The answer, or null if none came in time.
export function ask(path, options) {
  const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
  return fetch(address(path), { redirect: "manual", signal, ...options }).catch(() => null);
}

// A host that mounts Provibr may redirect to its sign-in instead.
export const isRefused = (answer) => answer?.status === 401 || answer?.type === "opaqueredirect";

async function readSession() {
  const answer = await ask("session");
  if (isRefused(answer)) return "signed-out";
  const session = answer?.ok && (await answer.json().catch(() => null));
  if (!session) return answer ? "failed" : "unreachable";
  if (!session.viewer) return "signed-out";
  if (viewer && session.viewer !== viewer) return "someone-else";
  return session.has_run_out ? "ran-out" : "live";
}

// Resolves once the panel around this frame has tried a new hand-off.
function askForRenewal() {
  return new Promise((resolve) => {
    onmessage = ({ source, data }) => source === parent && data === "provibr:renewed" && resolve();
    setTimeout(resolve, RENEWAL_MILLISECONDS);
    parent.postMessage("provibr:signed-out", "*");
  });
}

function clear(why) {
  if (life.signal.aborted) return;
  life.abort();
  // A host's own layout may lack the template.
  const notice = document.getElementById(`if-${why}`)?.content;
  if (!notice) return location.reload();
  document.title = notice.querySelector("h1").textContent;
  document.body.replaceChildren(notice);
}

// A page whose session has merely run out stays: its links and forms lead through the sign-in.
let renewal = null;
export async function checkSession() {
  let state = await readSession();
  if (isEmbedded && ["ran-out", "signed-out"].includes(state)) {
    await (renewal ??= askForRenewal().finally(() => (renewal = null)));
    state = (await readSession()).replace("ran-out", "signed-out");
  }
  if (["signed-out", "someone-else"].includes(state)) clear(state);
  return state;
}

function watchSession() {
  const check = () => life.signal.aborted || checkSession();
  const checkIfSeen = () => document.hidden || check();
  const tabs = new BroadcastChannel("provibr");
  tabs.onmessage = ({ data }) => data !== viewer && check();
  tabs.postMessage(viewer);
  addEventListener("focus", check);
  addEventListener("pageshow", ({ persisted }) => persisted && check());
  document.addEventListener("visibilitychange", checkIfSeen);
  // The drawer learns of it from its live channel.
  if (!document.getElementById("drawer")) setInterval(checkIfSeen, WATCH_MILLISECONDS);
}

// Names a button across a new load of its page. Without the token, which is never stored.
function nameOf(button) {
  const action = button.getAttribute("formaction") ?? button.form.getAttribute("action");
  return [action?.replace(/(\/download)\/.*/, "$1"), button.form.elements.subject?.value].join();
}

// Before a form is sent, in case it has to go through the sign-in.
export function keepPlace(button) {
  const form = button.form;
  const field = form.elements.page ?? form.appendChild(document.createElement("input"));
  const here = location.pathname.replace(/(\/download)\/.*/, "$1") + location.search;
  // A form that names its page may be shown at the address that it was posted to.
  Object.assign(field, { type: "hidden", name: "page", value: field.value || here });
  try {
    const pressed = { viewer, name: nameOf(button), at: Date.now() };
    sessionStorage.setItem("provibr-pressed", JSON.stringify(pressed));
  } catch {
    // Where storage is blocked, the page asks for a second press.
  }
}

// Back from the sign-in as the same person, this finishes what they had pressed.
function finishUnsent() {
  const here = new URL(location);
  if (here.searchParams.has("unsent") || here.searchParams.has("save")) {
    ["unsent", "save"].forEach((name) => here.searchParams.delete(name));
    history.replaceState(null, "", here);
  }
  let pressed = null;
  try {
    pressed = JSON.parse(sessionStorage.getItem("provibr-pressed"));
    sessionStorage.removeItem("provibr-pressed");
  } catch {
    return;
  }
  const note = document.getElementById("unsent");
  if (!note || pressed?.viewer !== viewer || Date.now() - pressed.at > UNSENT_MILLISECONDS) return;
  const button = [...document.querySelectorAll("form button")].find(
    (candidate) => nameOf(candidate) === pressed.name,
  );
  note.hidden = Boolean(button);
  button?.click();
}

addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
  if (target.method === "post" && submitter && !defaultPrevented) keepPlace(submitter);
});

// By the second click of a double click, another button may stand where the first one stood.
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("button, .button") && event.preventDefault(),
  { capture: true },
);

// The panel's frame cannot show another site, nor may the host's policy let it open a mail.
addEventListener("click", ({ target }) => {
  const link = target.closest(".support a");
  if (link && isEmbedded) link.target = "_blank";
});

// Paper has no folds.
addEventListener("beforeprint", () => {
  for (const chapter of document.querySelectorAll(".chapter")) chapter.open = true;
});

// A key pressed in a frame does not reach the panel around it.
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") parent.postMessage("provibr:close", "*");
});

if (isEmbedded) parent.postMessage("provibr:loaded", "*");
showLocalTimes(document);
if (viewer) {
  watchSession();
  addEventListener("DOMContentLoaded", finishUnsent);
}

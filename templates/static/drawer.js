// Keeps the drawer live. Without it, the same forms work by loading the page again.
import { address, ask, checkSession, isEmbedded, isRefused, keepPlace, life } from "./page.js";
import { showLocalTimes } from "./times.js";

const byId = (id) => document.getElementById(id);
const [drawer, offline, refusal] = ["drawer", "offline", "refusal"].map(byId);
const view = drawer.dataset.view ?? "";
const RETRY_MILLISECONDS = 2000;
// The server sends a ping every five seconds.
const SILENCE_MILLISECONDS = 12000;

// Each card as the server last sent it: the reader may have opened or pressed a part of it since.
const sent = new WeakMap([...drawer.children].map((card) => [card, card.outerHTML]));
let awaitsNewExport = false;
let transferField = drawer.querySelector("[name=transfer]")?.value;

// Changes only what differs. Replacing a button would lose its focus, and a click half made.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element) || old.nodeName !== fresh.nodeName || old.id !== fresh.id) {
    return old.replaceWith(fresh);
  }
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  olds.forEach((child, place) => (freshes[place] ? patch(child, freshes[place]) : child.remove()));
  old.append(...freshes.slice(olds.length));
}

function show(html) {
  if (life.signal.aborted) return;
  if (!offline.hidden) refusal.hidden = true;
  offline.hidden = true;
  const template = document.createElement("template");
  template.innerHTML = html;
  showLocalTimes(template.content);
  // One value for as long as the page is open, so that a second press repeats the first.
  for (const field of template.content.querySelectorAll("[name=transfer]")) {
    field.value = transferField ??= field.value;
  }
  const cards = [...template.content.children];
  const wanted = new Set(cards.map((card) => card.id));
  const focused = drawer.contains(document.activeElement) ? document.activeElement : null;
  const focusedCard = focused?.closest("article");
  const news = [];
  let newExport = null;
  [...drawer.children].filter((old) => !wanted.has(old.id)).forEach((old) => old.remove());

  cards.forEach((card, place) => {
    const old = byId(card.id);
    const markup = card.outerHTML;
    if (card.dataset.announce && card.dataset.state !== old?.dataset.state) {
      news.push(card.dataset.announce);
    }
    if (!old) {
      drawer.insertBefore(card, drawer.children[place] ?? null);
      if (card.id.startsWith("export-")) newExport ??= card;
    } else if (sent.get(old) !== markup) {
      patch(old, card);
    }
    if (old && drawer.children[place] !== old) {
      drawer.insertBefore(old, drawer.children[place]);
    }
    sent.set(old ?? card, markup);
  });
  if (news.length) byId("announcer").textContent = news.join(". ");

  if (awaitsNewExport && newExport) {
    awaitsNewExport = false;
    newExport.focus();
  } else if (focused && focused !== document.activeElement) {
    const card = focusedCard?.isConnected ? focusedCard : drawer.querySelector("article");
    (byId(focused.id) ?? card)?.focus({ preventScroll: true });
  }
}

// Shows each event of the live channel until it ends. EventSource would hide the pings, without
// which a frozen server looks like a quiet one.
let stream = new AbortController();
async function follow() {
  stream = new AbortController();
  let timer;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MILLISECONDS);
  };
  try {
    expectMore();
    const answer = await fetch(address(`events?${view}`), { redirect: "manual", signal: stream.signal });
    const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", piece; !(piece = await reader.read()).done; expectMore()) {
      const events = (rest + piece.value).split("\r\n\r\n");
      rest = events.pop();
      for (const event of events) {
        const lines = event.split("\r\n").filter((line) => line.startsWith("data: "));
        if (lines.length) show(lines.map((line) => line.slice(6)).join("\n"));
      }
    }
  } catch {
    // `glance` finds out why.
  } finally {
    clearTimeout(timer);
  }
}

function lose() {
  offline.hidden = false;
  stream.abort();
}

async function glance() {
  const answer = await ask(`cards?${view}`);
  const html = answer?.ok && (await answer.text().catch(() => null));
  if (html) return show(html);
  const state = isRefused(answer) ? await checkSession() : "unreachable";
  offline.hidden = !["unreachable", "failed"].includes(state);
  // The host either hands off again at once or asks who is there. A pressed button leads there too,
  // and loading the page now would lose the press.
  if (state === "ran-out" && !isLeaving && !drawer.querySelector("button[aria-disabled=true]")) {
    isLeaving = true;
    location.reload();
  }
}

// Over HTTP/1.1 a browser has six connections for a site, so only one of its drawers holds one.
// The others look every few seconds, and one that nobody sees does neither.
let [isClosed, isLeaving, wake] = [false, false, () => {}];
async function keepLive() {
  const isSeen = () => !document.hidden && !isClosed && !life.signal.aborted;
  const followIf = (hasTurn) => hasTurn && isSeen() && follow();
  while (!life.signal.aborted) {
    const turn = navigator.locks?.request("provibr-events", { ifAvailable: true }, followIf);
    await (turn?.catch(() => followIf(true)) ?? followIf(true));
    if (isSeen()) await glance();
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, RETRY_MILLISECONDS * (0.5 + Math.random()));
    });
  }
}

function refuse(state, problem) {
  if (problem?.html) refusal.innerHTML = problem.html;
  else refusal.textContent = refusal.dataset[state] ?? refusal.dataset.unreachable;
  showLocalTimes(refusal);
  refusal.hidden = false;
  refusal.scrollIntoView({ block: "nearest" });
}

// A navigation that fails leaves the browser's error page, and in a panel it cannot renew a session.
async function mayNavigate() {
  const state = await checkSession();
  if (["unreachable", "failed"].includes(state)) refuse(state);
  isLeaving ||= state === "ran-out";
  return ["live", "ran-out"].includes(state);
}

function go(url) {
  const target = new URL(url, location);
  if (isEmbedded) target.searchParams.set("embed", "");
  location.assign(target);
}

function submit(form, button) {
  // Meanwhile a live update may have turned the form into another.
  if (!button.isConnected) return;
  keepPlace(button);
  form.submit();
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  const post = () => ask(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
  awaitsNewExport = "asks" in form.dataset;
  let answer = await post();
  if (isRefused(answer)) {
    if (!(await mayNavigate())) return;
    if (isLeaving) return submit(form, button);
    answer = await post();
  }
  if (!answer?.ok) {
    awaitsNewExport = false;
    return refuse(answer ? "failed" : "unreachable", await answer?.json().catch(() => null));
  }
  refusal.hidden = true;
  // Only the page of the newest exports shows a new one.
  if (view && "asks" in form.dataset) go(answer.headers.get("Location"));
  wake();
}

// The panel then keeps this frame for a while, because removing it would drop the request.
const announceDownload = () => parent.postMessage("provibr:downloading", "*");

drawer.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector("button");
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  if ("live" in form.dataset) {
    await send(form, button);
    button.ariaDisabled = null;
  } else {
    announceDownload();
    const isSent = await mayNavigate();
    if (isSent) submit(form, button);
    // A second press would cancel the request that is on its way.
    setTimeout(() => (button.ariaDisabled = null), isSent ? SILENCE_MILLISECONDS : 0);
  }
});

drawer.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href^='/']:not([target])");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await mayNavigate()) go(link.href);
});

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data !== "provibr:closed") return;
  isClosed = true;
  stream.abort();
});
document.addEventListener("visibilitychange", () => (document.hidden ? stream.abort() : wake()));
life.signal.addEventListener("abort", () => stream.abort());
addEventListener("offline", lose);
addEventListener("online", () => wake());
addEventListener("pageshow", () => (isLeaving = false));

// Many subjects may push a file that waits off a phone's first screen. A panel's frame is laid out
// only once it shows.
const layout = new ResizeObserver(() => {
  if (!drawer.offsetHeight) return;
  layout.disconnect();
  if (!scrollY) drawer.querySelector("[id^=download-]")?.scrollIntoView({ block: "nearest" });
});
layout.observe(drawer);

keepLive();

// Keeps the drawer live. Without it, the same forms work by loading the page again.

const byId = (id) => document.getElementById(id);
const drawer = byId("drawer");
const base = drawer.dataset.base;
const isEmbedded = parent !== window;
const RETRY_MILLISECONDS = 2000;
const RENEWAL_MILLISECONDS = 15000;

// Each card as the server last sent it: the reader may have opened or pressed a part of it since.
const sent = new WeakMap([...drawer.children].map((card) => [card, card.outerHTML]));
let awaitsNewExport = false;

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
  const template = document.createElement("template");
  template.innerHTML = html;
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

// Resolves once the panel around this frame has tried a new hand-off.
function askForRenewal() {
  return new Promise((resolve) => {
    onmessage = ({ source, data }) => source === parent && data === "provibr:renewed" && resolve();
    setTimeout(resolve, RENEWAL_MILLISECONDS);
    parent.postMessage("provibr:signed-out", "*");
  });
}

// The answer, or null if none came. In a panel, a session that ran out is renewed on the way.
let renewal = null;
async function call(url, options) {
  const attempt = () => fetch(url, options).catch(() => null);
  const answer = await attempt();
  if (answer?.status !== 401 || !isEmbedded) return answer;
  await (renewal ??= askForRenewal().finally(() => (renewal = null)));
  return attempt();
}

function listen() {
  const events = new EventSource(`${base}/events?${drawer.dataset.view ?? ""}`);
  events.onmessage = ({ data }) => {
    if (!byId("offline").hidden) byId("refusal").hidden = true;
    byId("offline").hidden = byId("signed-out").hidden = true;
    show(data);
  };
  // The browser gives up by itself on any answer but 200, so the retrying is ours.
  events.onerror = async () => {
    events.close();
    const answer = await call(`${base}/api/exports`);
    const signedOut = answer?.status === 401;
    byId("signed-out").hidden = !signedOut;
    byId("offline").hidden = signedOut || Boolean(answer?.ok);
    if (signedOut) show("");
    setTimeout(listen, RETRY_MILLISECONDS * (signedOut ? 2 : 0.5 + Math.random()));
  };
}

async function send(form) {
  const refusal = byId("refusal");
  awaitsNewExport = "asks" in form.dataset;
  const answer = await call(form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form)),
    headers: { Accept: "application/json" },
  });
  refusal.hidden = Boolean(answer?.ok);
  // Only the page of the newest exports shows a new one.
  if (answer?.ok && awaitsNewExport && drawer.dataset.view) {
    location.assign(answer.headers.get("Location") + (isEmbedded ? "?embed" : ""));
  }
  if (!answer?.ok) {
    awaitsNewExport = false;
    const problem = await answer?.json().catch(() => null);
    refusal.textContent = problem?.detail ?? refusal.dataset.unreachable;
    refusal.scrollIntoView({ block: "nearest" });
  }
}

drawer.addEventListener("submit", async (event) => {
  const form = event.target;
  const button = form.querySelector("button");
  // A second click would drop the download that the first one paid for with the link.
  if (button.ariaDisabled) return event.preventDefault();
  button.ariaDisabled = "true";
  if ("live" in form.dataset) {
    event.preventDefault();
    await send(form);
    button.ariaDisabled = null;
  } else if (isEmbedded) {
    // A download is a navigation, which cannot renew the session by itself.
    event.preventDefault();
    await call(`${base}/api/exports`);
    if (button.isConnected) form.submit();
  }
});

// By the second click of a double click, another button may stand where the first one stood.
drawer.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// A key pressed in a frame does not reach the panel around it.
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") parent.postMessage("provibr:close", "*");
});

listen();

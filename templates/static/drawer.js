// Keeps the drawer live. Without it, the same forms work by loading the page again.

const byId = (id) => document.getElementById(id);
const drawer = byId("drawer");
const base = drawer.dataset.base;
const RETRY_MILLISECONDS = 2000;

// Each card as the server last sent it: the reader may have opened a part of it since.
const sent = new WeakMap([...drawer.children].map((card) => [card, card.outerHTML]));

function replace(old, card) {
  const focused = old.contains(document.activeElement) && document.activeElement;
  const opened = [...old.querySelectorAll("details")].map((details) => details.open);
  if (old.dataset.state === card.dataset.state) {
    card.querySelectorAll("details").forEach((details, index) => (details.open = opened[index]));
  }
  old.replaceWith(card);
  if (focused) {
    (byId(focused.id) ?? card).focus({ preventScroll: true });
  }
}

function show(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const cards = [...template.content.children];
  const wanted = new Set(cards.map((card) => card.id));
  const hadFocus = drawer.contains(document.activeElement);
  [...drawer.children].filter((old) => !wanted.has(old.id)).forEach((old) => old.remove());

  cards.forEach((card, place) => {
    const old = byId(card.id);
    sent.set(card, card.outerHTML);
    if (card.dataset.announce && card.dataset.state !== old?.dataset.state) {
      byId("announcer").textContent = card.dataset.announce;
    }
    if (!old) {
      drawer.insertBefore(card, drawer.children[place] ?? null);
    } else if (sent.get(old) !== sent.get(card)) {
      replace(old, card);
    }
  });
  // The button that asked for an export gives way to that export's card.
  if (hadFocus && !drawer.contains(document.activeElement)) {
    drawer.querySelector("article")?.focus();
  }
}

function listen() {
  const events = new EventSource(`${base}/events`);
  events.onmessage = ({ data }) => {
    byId("offline").hidden = byId("signed-out").hidden = true;
    show(data);
  };
  // The browser gives up by itself on any answer but 200, so the retrying is ours.
  events.onerror = async () => {
    events.close();
    const answer = await fetch(`${base}/api/exports`).catch(() => null);
    const signedOut = answer?.status === 401;
    byId("signed-out").hidden = !signedOut;
    byId("offline").hidden = signedOut || Boolean(answer?.ok);
    if (signedOut) {
      show("");
      parent.postMessage("provibr:signed-out", "*");
    }
    setTimeout(listen, RETRY_MILLISECONDS * (signedOut ? 2 : 0.5 + Math.random()));
  };
}

async function send(form) {
  const refusal = byId("refusal");
  const answer = await fetch(form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form)),
    headers: { Accept: "application/json" },
  }).catch(() => null);
  refusal.hidden = Boolean(answer?.ok);
  if (!answer?.ok) {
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
  }
});

// A key pressed in a frame does not reach the panel around it.
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") parent.postMessage("provibr:close", "*");
});

listen();

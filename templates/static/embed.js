// The one tag that adds the drawer to a host's page:
//   <script src=".../static/embed.js" data-assertion-url="/your/route" defer></script>
// It is all ASCII, because a browser reads it in the encoding of the host's page.
(() => {
  const script = document.currentScript;
  const base = new URL("..", script.src);
  // Well within a session's 15 minutes, and soon enough to see a right withdrawn.
  const RENEW_MILLISECONDS = 5 * 60 * 1000;
  const ANSWER_MILLISECONDS = 10 * 1000;
  // Longer than a download takes to begin, after which it no longer needs its frame.
  const LINGER_MILLISECONDS = 5 * 60 * 1000;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const style = (path) => make("link", { rel: "stylesheet", href: new URL(path, base) });

  const labels = {
    open: "Your data",
    close: "Close",
    loading: "Loading\u2026",
    retry: "Try again",
    unreachable: "No answer came. Check your connection, then try again.",
    signedOut: "You are signed out. Sign in again to go on.",
  };
  const close = make("button", { className: "close" }, "\u00d7");
  const message = make("p", { role: "status" });
  const retry = make("button", { className: "retry" });
  const notice = make("div", { className: "notice" }, message, retry);
  const panel = make("dialog", {}, close, notice);
  const launcher = make("button", { className: "launcher", ariaHasPopup: "dialog" });
  const holder = make("provibr-drawer", { hidden: true });
  const sheet = style("static/embed.css");
  holder.attachShadow({ mode: "open" }).append(style("theme.css"), sheet, panel);
  if (script.dataset.launcher !== "none") holder.shadowRoot.append(launcher);

  function label(texts) {
    Object.assign(labels, texts);
    launcher.textContent = panel.ariaLabel = labels.open;
    close.ariaLabel = labels.close;
    retry.textContent = labels.retry;
    holder.lang = labels.language ?? "en";
  }
  label({});

  function call(url, options) {
    const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
    return fetch(url, { credentials: "include", redirect: "manual", signal, ...options });
  }

  // A redirect, such as one to the host's sign-in, has the status 0.
  const refusal = ({ url, status }) =>
    new Error(`${url} answered ${status}`, { cause: [0, 401, 403].includes(status) && "signedOut" });

  // They had opened a mail's link as someone else, and have now signed in as its owner.
  let opensUnasked = false;

  // Under a host that mounts Provibr there is nothing to hand off, and this only reads the labels.
  async function handOff() {
    const options = { headers: { Accept: "application/json" } };
    if (script.dataset.assertionUrl) {
      const assertion = await call(script.dataset.assertionUrl, { method: "POST" });
      if (!assertion.ok) throw refusal(assertion);
      options.method = "POST";
      options.body = new URLSearchParams({ assertion: await assertion.text() });
    }
    const session = await call(new URL("session", base), options);
    if (session.type === "opaqueredirect") throw refusal(session);
    const answer = await session.json();
    if (!session.ok) throw new Error(answer.detail);
    const { is_awaited: isAwaited, ...texts } = answer;
    label(texts);
    opensUnasked = isAwaited;
  }

  // Resolves to the label of what went wrong, if anything did.
  const renew = () =>
    handOff().catch((error) => {
      console.error("Provibr's hand-off failed:", error);
      return error.cause === "signedOut" ? "signedOut" : "unreachable";
    });
  const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
  const firstHandOff = renew();
  Promise.all([firstHandOff, styled]).then(() => {
    holder.hidden = false;
    if (opensUnasked && !panel.open) open();
  });
  if (script.dataset.assertionUrl) setInterval(renew, RENEW_MILLISECONDS);

  // The frame, and with it the live connection, exists only while the panel is open.
  let frame = null;
  const [announced, downloading] = [new WeakSet(), new WeakSet()];

  function say(name) {
    notice.hidden = !name;
    message.textContent = labels[name] ?? "";
    retry.hidden = name === "loading";
  }

  function dropFrame() {
    const old = frame;
    frame = null;
    if (!downloading.has(old)) return old?.remove();
    old.hidden = true;
    old.contentWindow.postMessage("provibr:closed", base.origin);
    setTimeout(() => old.remove(), LINGER_MILLISECONDS);
  }

  // The frame stays hidden until it is known to hold our page and not the browser's error.
  async function load() {
    dropFrame();
    const own = (frame = make("iframe", { hidden: true }));
    say("loading");
    await firstHandOff;
    let problem = await renew();
    if (frame !== own) return;
    if (!problem) {
      problem = await new Promise((resolve) => {
        setTimeout(resolve, ANSWER_MILLISECONDS, "unreachable");
        // A host's own templates may not announce themselves.
        own.onload = () => resolve(announced.has(own) ? null : renew());
        panel.append(Object.assign(own, { title: labels.open, src: new URL("?embed", base) }));
      });
      own.onload = null;
    }
    if (frame !== own) return;
    say(problem);
    if (problem) dropFrame();
    else own.hidden = false;
  }

  function open() {
    holder.hidden = false;
    panel.showModal();
    load();
  }
  launcher.onclick = open;
  retry.onclick = () => (close.focus(), load());
  document.addEventListener("click", (event) => {
    if (event.target.closest?.("[data-provibr-open]")) {
      event.preventDefault();
      open();
    }
  });
  close.onclick = () => panel.close();
  panel.onclick = ({ target }) => target === panel && panel.close();
  panel.onclose = () => panel.open || dropFrame();

  addEventListener("message", ({ source, data }) => {
    const sender = [...panel.querySelectorAll("iframe")].find((one) => one.contentWindow === source);
    if (!sender) return;
    if (data === "provibr:loaded") announced.add(sender);
    if (data === "provibr:downloading") downloading.add(sender);
    if (data === "provibr:close") panel.close();
    if (data === "provibr:signed-out") {
      renew().then(() => source.postMessage("provibr:renewed", base.origin));
    }
  });

  const attach = () => document.body.append(holder);
  document.body ? attach() : addEventListener("DOMContentLoaded", attach);
})();

// The one tag that adds the drawer to a host's page:
//   <script src="…/static/embed.js" data-assertion-url="/your/route" defer></script>
(() => {
  const script = document.currentScript;
  const base = new URL("..", script.src);
  // Well within a session's 15 minutes, and soon enough to see a right withdrawn.
  const RENEW_MILLISECONDS = 5 * 60 * 1000;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const style = (path) => make("link", { rel: "stylesheet", href: new URL(path, base) });

  const frame = make("iframe", { title: "Your data" });
  const close = make("button", { className: "close", ariaLabel: "Close" }, "×");
  const panel = make("dialog", { ariaLabel: "Your data" }, close, frame);
  const launcher = make("button", { className: "launcher", ariaHasPopup: "dialog" }, "Your data");
  const holder = make("provibr-drawer", { hidden: true });
  const sheet = style("static/embed.css");
  holder.attachShadow({ mode: "open" }).append(style("theme.css"), sheet, panel);
  if (script.dataset.launcher !== "none") holder.shadowRoot.append(launcher);

  async function handOff() {
    const assertion = await fetch(script.dataset.assertionUrl, {
      method: "POST",
      credentials: "include",
      redirect: "error",
    });
    if (!assertion.ok) throw new Error(`${assertion.url} answered ${assertion.status}`);
    const session = await fetch(new URL("session", base), {
      method: "POST",
      credentials: "include",
      headers: { Accept: "application/json" },
      body: new URLSearchParams({ assertion: await assertion.text() }),
    });
    const answer = await session.json();
    if (!session.ok) throw new Error(answer.detail);
    launcher.textContent = panel.ariaLabel = frame.title = answer.open;
    close.ariaLabel = answer.close;
    holder.lang = answer.language;
  }

  // Under a host that mounts Provibr there is nothing to hand off.
  const renew = async () => {
    if (script.dataset.assertionUrl) {
      await handOff().catch((error) => console.error("Provibr's hand-off failed:", error));
    }
  };
  const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
  const started = Promise.all([renew(), styled]).then(() => (holder.hidden = false));
  setInterval(renew, RENEW_MILLISECONDS);

  // The frame, and with it the live connection, exists only while the panel is open.
  async function open() {
    await started;
    await renew();
    frame.contentWindow.location.replace(new URL("?embed", base));
    panel.showModal();
  }
  launcher.onclick = open;
  document.addEventListener("click", (event) => {
    if (event.target.closest?.("[data-provibr-open]")) {
      event.preventDefault();
      open();
    }
  });
  close.onclick = () => panel.close();
  panel.onclick = ({ target }) => target === panel && panel.close();
  panel.onclose = () => frame.contentWindow.location.replace("about:blank");

  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data === "provibr:close") panel.close();
    if (data === "provibr:signed-out") {
      renew().then(() => source.postMessage("provibr:renewed", base.origin));
    }
  });

  const attach = () => document.body.append(holder);
  document.body ? attach() : addEventListener("DOMContentLoaded", attach);
})();

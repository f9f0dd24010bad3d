// A local file may not read another. It may open one in a frame, which then hands over its rows.
const FRAMES_AT_ONCE = 6;
// A frame with no page in it may never say so.
const PATIENCE = { loaded: 3000, unloaded: 30000 };
const opened = new Map(), lanes = [];

const contents = () => ({
  layout: byId("layout").textContent,
  lines: byId("rows").textContent,
  limits: [...document.querySelectorAll(".limit")].map((limit) => ({ text: limit.textContent.trim(), isOfRows: limit.matches(".rows") })),
});

function handedOver(href, pass) {
  return new Promise((resolve) => {
    const frame = add(document.body, "iframe", { hidden: true, src: `${href}#${pass}` });
    const listen = ({ source, data }) => source === frame.contentWindow && end(data);
    function end(data) {
      removeEventListener("message", listen);
      frame.remove();
      resolve(data);
    }
    addEventListener("message", listen);
    frame.onload = () => setTimeout(end, PATIENCE.loaded);
    setTimeout(end, PATIENCE.unloaded);
  });
}

// Gives nothing if its page is not there.
function openSection({ name, href }, folder, pass) {
  if (!opened.has(name)) {
    const lane = opened.size % FRAMES_AT_ONCE;
    lanes[lane] = Promise.resolve(lanes[lane])
      .then(() => handedOver(folder + href, pass))
      .then((data) => data && new Section(data, folder))
      .catch(() => {});
    opened.set(name, lanes[lane]);
  }
  return opened.get(name);
}

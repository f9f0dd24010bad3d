// The search of all sections. It names whatever it could not look at.
const FIRST_FOUND = 5;

function startSearch({ sections, pass }) {
  const input = byId("search"), results = byId("results"), status = byId("found");
  const waiting = sections.map((entry) => openSection(entry, "pages/", pass));
  let latest;

  Promise.all(waiting).then((all) => {
    const list = byId("not-searched"), first = list.firstElementChild;
    all.forEach((section, at) => {
      const limits = section ? section.limits.map(({ text }) => text) : [words.unreadable];
      if (!limits.length) return;
      const item = list.insertBefore(document.createElement("li"), first);
      add(item, "a", { textContent: sections[at].title, href: `pages/${sections[at].href}` });
      item.append(`: ${limits.join(" ")}`);
    });
    list.ariaBusy = "false";
  });

  async function run() {
    const typed = input.value.trim(), own = (latest = {});
    results.replaceChildren();
    status.textContent = typed && words.searching;
    if (!typed) return;
    const query = queryOf(typed);
    let count = 0, isPartial = false;
    for (const next of waiting) {
      const section = await next;
      // A long search lets the next key through.
      if (section?.rows.length > FIRST_ROWS) await new Promise((resolve) => setTimeout(resolve));
      if (own !== latest) return;
      isPartial ||= !section || section.limits.length > 0;
      const found = section && search(section, query);
      if (!found?.size) continue;
      count += found.size;
      const box = add(results, "section"), href = `${section.href}#?${new URLSearchParams({ q: typed })}`;
      headingOf(box, { title: section.title, href }, "pages/", found.size);
      showList(box, section, section.byTime([...found.keys()], -1).slice(0, FIRST_FOUND), { most: FIRST_FOUND, found });
      if (found.size > FIRST_FOUND) add(add(box, "p"), "a", { href: `pages/${href}`, textContent: say("allFound", { count: found.size }) });
    }
    status.textContent = [say("foundAll", { query: typed, count }), ...query.notes].join(". ");
    if (isPartial) add(add(status, "span", { className: "line" }), "a", { href: "#not-searched", textContent: words.notAll });
  }

  input.value = history.state?.typed ?? new URLSearchParams(location.search).get("q") ?? "";
  input.oninput = () => {
    remember({ typed: input.value });
    run();
  };
  input.autofocus = !input.value;
  run();
}

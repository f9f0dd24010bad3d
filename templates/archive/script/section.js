// A section's page. Its address says what it shows: #?q=… is the list, and any other a record.
const FIRST_ROWS = 200;

// Browsers may refuse to change the address of a local file, or to do so often.
function remember(state, address) {
  try {
    history.replaceState({ ...history.state, ...state }, "", address);
  } catch {}
}

function startSection(layout) {
  const section = new Section(contents(), "", true), input = byId("search"), record = byId("record"), name = document.title;
  const byTime = section.timeColumn && !layout.is_ordered ? { column: section.timeColumn, sign: -1 } : undefined;
  let order, drawn;

  function draw() {
    const typed = input.value.trim(), query = typed && queryOf(typed), found = query ? search(section, query) : undefined;
    const rows = found ? [...found.keys()] : section.rows, box = byId("list");
    const counts = { query: typed, count: rows.length, total: section.rows.length };
    byId("found").textContent = query ? [say("found", counts), ...query.notes].join(". ") : "";
    box.replaceChildren();
    showList(box, section, order ? section.sorted(rows, order.column, order.sign) : rows, { most: FIRST_ROWS, found, order, sortBy });
    const empty = section.columns.filter((column) => !column.is_masked && section.rows.every((row) => !section.cell(row, column).stored));
    if (empty.length) add(add(box, "p", { id: "empty" }), "small", { textContent: `${words.emptyAll} ${empty.map(({ heading }) => heading).join(", ")}` });
  }

  function change() {
    draw();
    const sort = order === byTime ? {} : { sort: order.column.name, sign: order.sign };
    remember({}, (drawn = `#?${new URLSearchParams({ q: input.value, ...sort })}`));
  }

  function sortBy(column, at) {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    change();
    byId("list").querySelectorAll("th button")[at].focus();
  }

  async function route(event) {
    const { hash } = location, isList = /^(#\?|$)/.test(hash), row = isList ? undefined : section.at(hash);
    const top = history.state?.top ?? 0;
    record.replaceChildren();
    record.hidden = isList;
    byId("section").hidden = Boolean(row);
    byId("up").hidden = !row;
    document.title = row ? `${titleOf(section, row)} · ${name}` : name;
    if (!row && drawn !== hash) {
      const asked = new URLSearchParams(isList ? hash.slice(2) : "");
      const column = section.columns.find((each) => each.name === asked.get("sort"));
      order = column ? { column, sign: asked.get("sign") === "-1" ? -1 : 1 } : byTime;
      input.value = asked.get("q") ?? "";
      draw();
      drawn = hash;
    }
    if (!row && !isList) add(record, "p", { className: "note", textContent: words.notHere });
    const shown = row && showRecord(record, section, row);
    if (event) (row ? record.querySelector("h1") : byId("title")).focus({ preventScroll: true });
    scrollTo(0, top);
    record.ariaBusy = "true";
    await shown;
    if (location.hash !== hash) return;
    record.ariaBusy = "false";
    if (top) scrollTo(0, top);
  }

  // The browser would go back to its place before the rows are there again.
  history.scrollRestoration = "manual";
  addEventListener("click", () => remember({ top: scrollY }), true);
  addEventListener("hashchange", route);
  input.oninput = change;
  listed(section);
  route();
}

// The script of a section's page and of the search. A value only ever becomes a text node.
"use strict";
document.documentElement.className = "scripted";
{% for part in ["values", "rows", "frames", "query", "cells", "list", "record", "section", "search"] %}
{% include "archive/script/" ~ part ~ ".js" %}

{% endfor %}
addEventListener("DOMContentLoaded", () => {
  const layout = JSON.parse(byId("layout").textContent);
  if (location.hash === `#${layout.pass}`) return parent.postMessage(contents(), "*");
  // If this browser cannot run the script, the plain table comes back.
  document.documentElement.className = "";
  Object.assign(words, JSON.parse(byId("words").textContent));
  (layout.sections ? startSearch : startSection)(layout);
  document.documentElement.className = "scripted";
});

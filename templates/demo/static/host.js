// Saves a click and a reload. Every page works without it.
"use strict";

document.getElementById("hand-off")?.submit();

// Compared as the server wrote them, so that a mail which the reader unfolded stays open.
const written = new Map(
  [...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]),
);

async function refresh() {
  const response = await fetch("/activity");
  if (response.status === 401) return location.assign("/");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of page.querySelectorAll("[data-live]")) {
    if (written.get(part.id) === part.innerHTML) continue;
    written.set(part.id, part.innerHTML);
    document.getElementById(part.id)?.replaceWith(part);
  }
}

// A failed refresh means that the demo was stopped; the page stays as it is.
if (written.size) setInterval(() => document.hidden || refresh().catch(() => {}), 1000);

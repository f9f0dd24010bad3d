// Saves a click and a reload. Every page works without it.
"use strict";

document.querySelector("form[data-submits]")?.submit();

// Compared as the server wrote them, so that a mail which the reader unfolded stays open.
const written = new Map(
  [...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]),
);

function showLocalTimes(root) {
  const style = { hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleTimeString("en-GB", style);
  }
}
showLocalTimes(document);

async function refresh() {
  const response = await fetch(location.pathname === "/guest" ? "/guest" : "/activity");
  if (response.status === 401) return location.assign("/");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of page.querySelectorAll("[data-live]")) {
    if (written.get(part.id) === part.innerHTML) continue;
    written.set(part.id, part.innerHTML);
    showLocalTimes(part);
    document.getElementById(part.id)?.replaceWith(part);
  }
}

// A failed refresh means that the demo was stopped; the page stays as it is.
if (written.size) setInterval(() => document.hidden || refresh().catch(() => {}), 1000);

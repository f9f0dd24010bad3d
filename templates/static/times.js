// The server writes UTC. This rewrites it in the reader's time zone.

const language = document.documentElement.lang;
// British English writes the day first, like the other languages.
const locale = language === "en" ? "en-GB" : language;
const day = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const clock = new Intl.DateTimeFormat(locale, {
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
  timeZoneName: "short",
});

export function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[datetime*=T]")) {
    const instant = new Date(time.dateTime);
    time.textContent = `${day.format(instant)}, ${clock.format(instant).replaceAll(" ", "\u00a0")}`;
  }
}

// A search by day means the reader's days. Summer time may begin between the two.
addEventListener("formdata", ({ target, formData }) => {
  for (const { name, value } of target.querySelectorAll("input[type=date]")) {
    const edge = new Date(`${value}T${name === "to" ? "23:59" : "00:00"}`);
    const minutes = -edge.getTimezoneOffset();
    if (minutes) formData.set(`${name}_offset`, minutes);
  }
});

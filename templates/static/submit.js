// For the host's pages: sends the form that this tag is in, with no inline script.
"use strict";

(() => {
  const script = document.currentScript;
  const form = script.closest("form");
  const isHandOff = form.action === new URL("../session", script.src).href;
  // Any other form signs the person out, which no other site may bring about with a link.
  if (isHandOff || document.referrer === new URL("/", script.src).href) form.submit();
})();

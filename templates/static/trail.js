// Support's Copy buttons, which stay hidden where no script runs.
for (const button of document.querySelectorAll("[data-copies]")) {
  const field = document.getElementById(button.dataset.copies);
  const status = button.nextElementSibling;
  button.hidden = false;
  button.onclick = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      status.textContent = status.dataset.copied;
    } catch {
      // A page that is served over plain http has no clipboard.
      status.textContent = status.dataset.selected;
    }
  };
}

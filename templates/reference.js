// The tables' filters, and the buttons that copy a command.

const COPIED_MILLISECONDS = 1500;

function filterTable(table, query) {
  const [input, output] = all("input, output", table);
  if (input.value !== query) input.value = query;
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = all("tbody tr", table);
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden = !terms.every((term) => text.includes(term));
  }
  const n = rows.filter((row) => !row.hidden).length;
  output.textContent = terms.length ? filledIn(output.dataset.text, { n }) : "";
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
  } catch {
    // A notebook's frame and a page on plain HTTP have no clipboard, so the reader copies it.
    getSelection().selectAllChildren(command);
    return;
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = words.copied;
  setTimeout(() => (button.textContent = label), COPIED_MILLISECONDS);
}

document.addEventListener("input", (event) => {
  const table = event.target.closest(".table");
  if (table) go(`${table.id}:${encoded(event.target.value)}`, { replace: true });
});
document.addEventListener("click", (event) => {
  if (event.target.closest(".copy")) copyCommand(event.target.closest(".copy"));
});

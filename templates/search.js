// The search dialog. Its address is `search:QUERY:ITEM`, so that Back retraces a walk.

// More than these are never read: the reader types another letter, or asks for the rest.
const MOST_RESULTS = 60;
const MOST_ENTRIES = 12;

const dialog = byId("search");
const input = dialog.querySelector("input");
const resultList = byId("results");
const found = byId("found");

let unpacking; // Begun on first use, so that a large index does not delay the page.
let catalogue;
let results = [];
let listedQuery;
let selected = 0;

const searchAddress = (query, item) => `search:${encoded(query)}:${item ? encodedKey(item) : ""}`;
const encodedKey = (item) => encoded(keyOf(item)).replaceAll("%3A", ":");

async function showSearch(query, key) {
  if (input.value !== query) input.value = query;
  if (!dialog.open) dialog.showModal();
  catalogue ??= await (unpacking ??= readCatalogue());
  if (input.value !== query) return; // The reader typed on while the index was unpacked.
  if (query !== listedQuery) listResults(query);
  const isIt = (item) => key.endsWith(item.name) && keyOf(item) === key;
  const item = (key && catalogue.items.find(isIt)) || results[0];
  markSelected(results.indexOf(item));
  found.hidden = !item;
  if (item) describe(item);
}

function listResults(query) {
  const { items, isSimilar } = matches(catalogue, query);
  [listedQuery, results] = [query, items.slice(0, MOST_RESULTS)];
  const options = results.map((item, position) => {
    const properties = { id: `result-${position}`, role: "option", onclick: () => select(position) };
    const about = [item.kind !== "file" && words.kinds[item.kind], item.path].filter(Boolean);
    return element("li", properties, element("code", {}, item.name), element("span", {}, about.join(" · ")));
  });
  resultList.replaceChildren(...options);
  resultList.hidden = !items.length;
  resultList.scrollTop = 0;
  input.ariaExpanded = items.length > 0;
  const notes = [
    !items.length ? words.none : isSimilar && words.similar,
    items.length > results.length && filledIn(words.first, { n: results.length, total: items.length }),
    catalogue.notice,
  ];
  byId("search-status").textContent = notes.filter(Boolean).join(" ");
}

function select(position) {
  if (results[position]) go(searchAddress(input.value, results[position]), { replace: true });
}

// After a walk, the item that is shown need not be among the results.
function markSelected(position) {
  resultList.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  input.removeAttribute("aria-activedescendant");
  const option = resultList.children[position];
  if (!option) return;
  selected = position;
  option.setAttribute("aria-selected", "true");
  input.setAttribute("aria-activedescendant", option.id);
  if (position > 0) option.scrollIntoView({ block: "nearest" });
  else resultList.scrollTop = 0;
}

function describe(item) {
  const field = (name) => found.querySelector(`[data-field="${name}"]`);
  const prose = item.summary.split(/``?([^`]+)``?/);
  field("kind").textContent = [words.kinds[item.kind], item.area].filter(Boolean).join(" · ");
  field("name").replaceChildren(sourceLink(item));
  field("summary").replaceChildren(...prose.map((text, n) => (n % 2 ? element("code", {}, text) : text)));
  found.querySelector(".back").hidden = !history.state?.isWalk;
  const lists = listsOf(item, catalogue);
  for (const list of all("ul", found)) fillList(list, distinct(lists[list.dataset.field] ?? []), MOST_ENTRIES);
  found.scrollTop = 0;
}

// One entry for each item, with all its notes.
function distinct(entries) {
  const groups = Map.groupBy(entries, (entry) => entry.item ?? entry);
  return [...groups.values()].map((group) => {
    const notes = new Set(group.map(({ note }) => note).filter(Boolean));
    return { ...group[0], note: [...notes].join(", ") };
  });
}

function fillList(list, entries, most) {
  const rows = entries.slice(0, most).map(({ item, text, note }) => {
    const name = element("code", {}, text ?? (item.kind === "file" ? item.path : item.name));
    const isElsewhere = item?.file && list.dataset.field !== "symbols";
    const link = item ? element("a", { href: `#${searchAddress(input.value, item)}` }, name) : name;
    const notes = [note, isElsewhere && item.path].filter(Boolean).join(" · ");
    return element("li", {}, link, " ", element("span", { className: "quiet" }, notes));
  });
  if (entries.length > most) {
    const onclick = () => {
      fillList(list, entries, Infinity);
      (list.children[most].querySelector("a") ?? found).focus();
    };
    const label = filledIn(words.all, { n: entries.length });
    rows.push(element("li", {}, element("button", { type: "button", onclick }, label)));
  }
  list.replaceChildren(...rows);
  list.parentElement.hidden = !entries.length;
}

function sourceLink(item) {
  const code = element("code", {}, item.kind === "file" ? item.path : item.name);
  if (!item.path || !catalogue.link || catalogue.unlinked.has(item.path)) return code;
  const href = catalogue.link
    .replaceAll("{line}", item.line)
    .replaceAll("{next_line}", item.line + 1)
    .replaceAll("{path}", encoded(item.path));
  return element("a", { href }, code);
}

// The field of a dialog that has just closed keeps the focus for a moment.
const isTyping = (target) => target.matches("input") && (target !== input || dialog.open);

input.addEventListener("input", () => go(searchAddress(input.value), { replace: true }));
dialog.addEventListener("keydown", (event) => {
  if (event.target.closest("#found, button") || event.isComposing) return;
  if (event.key === "ArrowDown") select(selected + 1);
  else if (event.key === "ArrowUp") select(selected - 1);
  else if (event.key === "Enter" && !found.hidden) found.querySelector("h2 a")?.click();
  else return;
  event.preventDefault();
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  leaveSearch();
});
document.addEventListener("click", (event) => {
  if (event.target.closest("#open-search")) go(searchAddress(""));
  else if (event.target.closest("#found .back")) history.back();
  else if (event.target === dialog || event.target.closest("#search .close")) leaveSearch();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping(event.target)) return;
  event.preventDefault();
  if (dialog.open) input.select();
  else go(searchAddress(""));
  input.focus();
});

// Finds a file or symbol, and shows what it is joined to. It shares a scope with navigation.js.

// More than this are never read: the reader types another letter.
const MOST_RESULTS = 200;

const dialog = document.getElementById("search");
const input = dialog.querySelector("input");
const resultList = document.getElementById("results");
const found = document.getElementById("found");

let catalogue; // Read on first use, so that a large index does not delay the page.
let results = [];
let selected = 0;

function readCatalogue() {
  const index = JSON.parse(document.getElementById("index").textContent);
  const files = index.files.map(([path, area, summary]) => {
    return { name: path.split("/").at(-1), path, line: 1, area, summary, users: [] };
  });
  index.files.forEach(([path, area, , symbols, uses], position) => {
    const file = files[position];
    file.uses = uses.map((used) => files[used]).filter(Boolean);
    for (const used of file.uses) used.users.push(file);
    file.symbols = symbols.map(([name, line, summary], n) => {
      return { name, path, line, area, summary, file, neighbours: index.neighbours[position]?.[n] };
    });
  });
  const items = files.flatMap((file) => [file, ...file.symbols]);
  return { link: index.link, unlinked: new Set(index.unlinked), files, items };
}

// Lower is better. Among equals the catalogue's order stands, which has the important files first.
function distance(item, words) {
  const name = item.name.toLowerCase();
  const whole = `${item.path.toLowerCase()} ${name}`;
  if (!words.every((word) => whole.includes(word))) return Infinity;
  const word = words.at(-1);
  if (name === word || (!item.file && name.split(".")[0] === word)) return 0;
  if (name.split(".").at(-1) === word) return 1;
  if (name.startsWith(word)) return 2;
  if (name.includes(word)) return 3;
  // A match in the path alone finds the file, and not each of its symbols.
  return item.file ? Infinity : 4;
}

function matches(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return catalogue.items.filter((item) => !item.file).slice(0, MOST_RESULTS);
  return catalogue.items
    .map((item) => [distance(item, words), item])
    .filter(([far]) => far < Infinity)
    .sort(([a], [b]) => a - b)
    .slice(0, MOST_RESULTS)
    .map(([, item]) => item);
}

// Strings are added as text, so nothing from the repository is ever parsed as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function sourceLink(item, text) {
  const code = element("code", {}, text);
  if (!catalogue.link || catalogue.unlinked.has(item.path)) return code;
  const path = item.path.split("/").map(encodeURIComponent).join("/");
  const href = catalogue.link
    .replaceAll("{line}", item.line)
    .replaceAll("{next_line}", item.line + 1)
    .replaceAll("{path}", path);
  return element("a", { href }, code);
}

function showResults(items) {
  results = items;
  const options = items.map((item, position) => {
    const properties = { id: `result-${position}`, onclick: () => select(position) };
    const parts = [element("code", {}, item.name), element("span", {}, item.path)];
    const option = element("li", properties, ...parts);
    option.setAttribute("role", "option");
    return option;
  });
  resultList.replaceChildren(...options);
  resultList.hidden = found.hidden = !items.length;
  document.getElementById("no-results").hidden = items.length > 0;
  input.removeAttribute("aria-activedescendant");
  select(0);
}

function select(position) {
  const option = resultList.children[position];
  if (!option) return;
  resultList.children[selected]?.removeAttribute("aria-selected");
  selected = position;
  option.setAttribute("aria-selected", "true");
  option.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", option.id);
  describe(results[position]);
}

// A neighbour need not be a key symbol itself. A file's top-level code goes by the file.
function neighbour([position, name, line]) {
  const file = catalogue.files[position];
  if (!file || name === "<module>") return file;
  const known = file.symbols.find((symbol) => symbol.name === name && symbol.line === line);
  return known ?? { name, path: file.path, line, area: file.area, summary: "", file };
}

function describe(item) {
  const file = item.file ?? item;
  const field = (name) => found.querySelector(`[data-field="${name}"]`);
  const fill = (name, entries) => {
    field(name).replaceChildren(...entries.map((entry) => element("li", {}, entry)));
    field(name).parentElement.hidden = !entries.length;
  };
  const jump = (other) => {
    const onclick = () => {
      describe(other);
      input.focus();
    };
    return element("button", { type: "button", onclick }, other.file ? other.name : other.path);
  };
  const fillNeighbours = (name, rows = [], count = 0) => {
    const entries = rows.map(neighbour).filter(Boolean).map((other) => {
      const place = element("span", { className: "quiet" }, other.file ? other.path : "");
      return element("div", {}, jump(other), " ", place);
    });
    const more = found.dataset.more.replace("{n}", (count - entries.length).toLocaleString("en"));
    if (count > entries.length) entries.push(element("span", { className: "quiet" }, more));
    fill(name, entries);
  };
  const prose = item.summary.split(/``?([^`]+)``?/);
  field("area").textContent = item.area;
  field("name").replaceChildren(sourceLink(item, item.file ? item.name : item.path));
  field("summary").replaceChildren(...prose.map((s, n) => (n % 2 ? element("code", {}, s) : s)));
  fill("file", item.file ? [jump(file)] : []);
  fill("symbols", (item.symbols ?? []).map((symbol) => sourceLink(symbol, symbol.name)));
  const [users, userCount, uses, useCount] = item.neighbours ?? [];
  fillNeighbours("symbol-users", users, userCount);
  fillNeighbours("symbol-uses", uses, useCount);
  // What the file is joined to is the next best thing, where nothing is known of the symbol.
  const joined = userCount || useCount ? { users: [], uses: [] } : file;
  fill("users", joined.users.map(jump));
  fill("uses", joined.uses.map(jump));
  found.scrollTop = 0;
}

function openSearch(area) {
  catalogue ??= readCatalogue();
  input.value = "";
  dialog.showModal();
  showResults(area ? catalogue.items.filter((it) => !it.file && it.area === area) : matches(""));
}

input.addEventListener("input", () => showResults(matches(input.value)));
dialog.addEventListener("keydown", (event) => {
  if (event.target.closest("#found, button") || event.isComposing) return;
  if (event.key === "ArrowDown") select(selected + 1);
  else if (event.key === "ArrowUp") select(selected - 1);
  else if (event.key === "Enter" && results.length) found.querySelector("h2 a")?.click();
  else return;
  event.preventDefault();
});
document.addEventListener("click", (event) => {
  const opener = event.target.closest("#open-search, [data-search]");
  if (opener) openSearch(opener.dataset.search);
  else if (event.target === dialog || event.target.closest("#search .close")) dialog.close();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  openSearch();
});

// Everything that search can find, unpacked from the page's index. An item's `joined` lists, for
// each heading of its card, the items that the reader can walk to.

async function unpackIndex() {
  const bytes = Uint8Array.from(atob(byId("index").textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function newItem(kind, name, path, line, summary, area = "") {
  return { kind, name, path, line, summary, area, joined: {} };
}

// What an address calls an item. The page's own links spell it the same way.
function keyOf({ kind, name, path, line, file }) {
  if (kind === "file") return `file:${path}`;
  if (kind === "area") return `area:${name}`;
  return `${file ? "symbol" : kind}:${path}:${line}:${name}`;
}

// An end is missing where the index left a symbol out.
function join(from, heading, to, backHeading, note = "") {
  if (!from || !to) return;
  (from.joined[heading] ??= []).push({ item: to, note });
  if (backHeading) (to.joined[backHeading] ??= []).push({ item: from, note });
}

function readFiles(index, areas) {
  const files = index.files.map(([path, area, summary]) => {
    return { ...newItem("file", path.split("/").at(-1), path, 1, summary, area), symbols: [] };
  });
  index.files.forEach(([, area, , uses], n) => {
    join(areas.find(({ name }) => name === area), "files", files[n]);
    for (const used of uses) join(files[n], "uses", files[used], "users");
  });
  return files;
}

// A file stands for its own top-level code.
function readSymbols(index, files) {
  return index.symbols.map(([number, name, kind, line, length, , summary = ""]) => {
    const file = files[number];
    if (kind === "module") return file;
    const symbol = newItem(kind, name, file.path, line, summary, file.area);
    file.symbols.push(Object.assign(symbol, { file, lastLine: line + length }));
    return symbol;
  });
}

function joinSymbols(index, symbols, entities, settings) {
  index.symbols.forEach((row, n) => {
    const [uses = [], , links = [], writes = [], reads = [], keys = []] = row.slice(5);
    for (const [target, via, label] of links) {
      join(symbols[n], "symbol-uses", symbols[target], "symbol-users", `${words.protocols[via]} ${label}`);
    }
    for (const used of uses) join(symbols[n], "symbol-uses", symbols[used], "symbol-users");
    for (const entity of writes) join(symbols[n], "writes", entities[entity], "writers");
    for (const entity of reads) join(symbols[n], "reads", entities[entity], "readers");
    for (const key of keys) join(symbols[n], "reads", settings[key], "readers");
  });
}

function readEntities(index) {
  const entities = index.entities.map(([name, path, line, summary, table, fields]) => {
    const item = Object.assign(newItem("entity", name, path, line, summary), { table });
    item.joined.fields = fields.map(([text, note]) => ({ text, note }));
    return item;
  });
  const named = new Map(entities.toReversed().map((entity) => [entity.name, entity]));
  index.entities.forEach((row, n) => {
    for (const [target, field] of row.at(-1)) join(entities[n], "related", named.get(target), "related", field);
  });
  return entities;
}

function readTables(index, symbols) {
  return Object.entries(index.tables).flatMap(([kind, rows]) =>
    rows.map(([name, path, line, summary, handler]) => {
      const item = newItem(kind, name, path, line, summary, symbols[handler]?.area);
      join(item, "handler", symbols[handler], "serves");
      return item;
    }),
  );
}

async function readCatalogue() {
  const index = await unpackIndex();
  const areas = index.areas.map(([name, summary]) => newItem("area", name, "", 1, summary));
  const files = readFiles(index, areas);
  const symbols = readSymbols(index, files);
  const entities = readEntities(index);
  const rows = readTables(index, symbols);
  joinSymbols(index, symbols, entities, rows.filter(({ kind }) => kind === "configuration"));
  const items = [...entities, ...files, ...symbols.filter(({ file }) => file), ...rows, ...areas];
  for (const item of items) prepareForMatching(item, index.project);
  const { link, notice } = index;
  return { link, notice, unlinked: new Set(index.unlinked), files, items };
}

// The lists of an item's card. Those that follow from its neighbours are worked out only here.
function listsOf(item, catalogue) {
  const lists = { ...item.joined };
  const file = item.file ?? catalogue.files.find(({ path }) => path === item.path);
  if (file && file !== item) lists.file = [{ item: file }];

  const members = (file?.symbols ?? []).filter((symbol) => {
    return file === item || (item.file && symbol.name.startsWith(`${item.name}.`));
  });
  lists.symbols = members.map((member) => ({ item: member }));
  // A type is joined to whatever its members are, apart from one another.
  if (item.file && members.length) {
    const own = new Set([item, ...members]);
    for (const heading of ["symbol-users", "symbol-uses"]) {
      const entries = [...own].flatMap(({ joined }) => joined[heading] ?? []);
      lists[heading] = entries.filter((entry) => !own.has(entry.item));
    }
  }
  // A handler may serve several routes, and each request is for only one.
  const callers = lists.handler?.[0].item.joined["symbol-users"]?.filter(({ note }) => note);
  if (callers) {
    const isForAnother = (note) => note.startsWith(words.protocols.http) && !note.endsWith(` ${item.name}`);
    lists["symbol-users"] = callers.filter(({ note }) => !isForAnother(note));
  }
  return lists;
}

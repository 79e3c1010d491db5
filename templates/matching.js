// Finds the items that a query means, as it was typed or pasted.

const METHOD = /^(get|head|post|put|patch|delete|options|rpc) (?=\S)/;
// `core.py:12`, `core.py:12:4`, `core.py#L12`, `core.py", line 12` and `Core.cs:line 12`.
const PLACE = /([^\s"'(]+\.\w+)(?::|#l|"?,? line |:line )(\d+)/;
// Below this length, one wrong letter makes another word.
const SHORTEST_WITH_TYPO = 4;

const withDots = (name) => name.replace(/::|->|[#\\]/g, ".");

function prepareForMatching(item, project) {
  const name = withDots(item.name.toLowerCase());
  const short = item.kind === "file" ? name.split(".")[0] : name.slice(name.lastIndexOf(".") + 1);
  const table = item.table?.toLowerCase();
  item.terms = { name, short, table, whole: `${project} ${item.path} ${name} ${table ?? ""}`.toLowerCase() };
}

// The best first, and whether they only come close.
function matches(catalogue, typed) {
  const query = typed.trim().toLowerCase();
  if (!query) return { items: catalogue.files };
  const exact = [...atPlace(catalogue, query), ...atAddress(catalogue, query)];
  const name = bareName(query);
  const items = [...new Set([...exact, ...ranked(catalogue, distanceFrom(name))])];
  if (items.length) return { items };
  // A receiver such as `self` or `ctx` is no part of any name.
  const last = name.split(/[\s.]/).at(-1);
  const mistyped = ranked(catalogue, typoDistanceFrom(name));
  const similar = mistyped.length ? mistyped : ranked(catalogue, distanceFrom(last));
  return { items: similar.length ? similar : ranked(catalogue, typoDistanceFrom(last)), isSimilar: true };
}

// Without the quotes, the arguments or the keyword that came with it.
function bareName(query) {
  const bare = query
    .replace(/^[`'"@$]+|[`'";:,]+$/g, "")
    .replace(/^(?:(?:async|await|class|def|fn|func|function|new) )+/, "")
    .replace(/(?<=\w)\(.*$/, "");
  return withDots(bare || query);
}

// Among equals, the item with more users leads, and then the one from the more central file.
function ranked(catalogue, distance) {
  const found = [];
  for (const item of catalogue.items) {
    const far = distance(item);
    if (far < Infinity) found.push({ item, far, users: item.joined["symbol-users"]?.length ?? 0 });
  }
  return found.sort((a, b) => a.far - b.far || b.users - a.users).map(({ item }) => item);
}

function distanceFrom(query) {
  const parts = query.split(/[\s.]+/).filter(Boolean);
  const [last = query, ending] = [parts.at(-1), `.${query}`];
  return ({ kind, path, terms: { name, short, table, whole } }) => {
    if (!parts.every((part) => whole.includes(part)) || !whole.includes(last)) return Infinity;
    if (name === query || table === query) return 0;
    if (name.endsWith(ending) || (kind === "file" && `/${path}`.toLowerCase().endsWith(`/${query}`))) return 1;
    if (name === last) return 2;
    if (short === last) return 3;
    if (name.startsWith(query) || short.startsWith(last)) return 4;
    if (name.includes(last) || table?.includes(last)) return 5;
    // A match in the path alone finds the file, and not each of its symbols.
    return kind === "file" ? 6 : Infinity;
  };
}

function typoDistanceFrom(query) {
  const isClose = (name) => query.length >= SHORTEST_WITH_TYPO && isOneEditApart(query, name);
  return ({ terms: { name, short } }) => (isClose(name) ? 0 : isClose(short) ? 1 : Infinity);
}

// Whether one letter was added, dropped or changed, or two were swapped.
function isOneEditApart(a, b) {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agree = (skipA, skipB) => a.slice(at + skipA) === b.slice(at + skipB);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2);
  return isSwap || agree(1, 1) || agree(1, 0) || agree(0, 1);
}

// The innermost symbol at a line. The path may be longer than the repository's, or shorter.
function atPlace(catalogue, query) {
  const [, given, line] = query.match(PLACE) ?? [];
  if (!given) return [];
  const path = `/${given.replaceAll("\\", "/")}`;
  return catalogue.files
    .filter((file) => {
      const own = `/${file.path.toLowerCase()}`;
      return own.endsWith(path) || path.endsWith(own);
    })
    .map((file) => file.symbols.findLast((each) => each.line <= line && line <= each.lastLine) ?? file);
}

// The routes that would answer a request, such as `GET /owners/7`. Fixed words beat parameters.
function atAddress(catalogue, query) {
  const method = query.match(METHOD)?.[1];
  const address = query.replace(METHOD, "").replace(/^https?:\/\/[^/]+|\?.*/g, "");
  if (!address.startsWith("/")) return [];
  const segmentsOf = (path) => path.split("/").filter(Boolean);
  const asked = segmentsOf(address);
  return ranked(catalogue, ({ kind, terms: { name } }) => {
    if (kind !== "routes") return Infinity;
    const [own, segments] = [name.match(METHOD)?.[1], segmentsOf(name.replace(METHOD, ""))];
    if ((method && own && method !== own) || segments.length !== asked.length) return Infinity;
    const differing = segments.filter((segment, n) => segment !== asked[n]);
    return differing.every((segment) => segment.includes("{")) ? differing.length : Infinity;
  });
}

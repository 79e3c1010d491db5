// What the page's scripts share.

const words = JSON.parse(document.getElementById("words").textContent);

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const addressOf = (link) => link.getAttribute("href").slice(1);
const filledIn = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));

// Strings are added as text, so nothing from the repository is ever parsed as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function markCurrent(elements, ...current) {
  for (const each of elements) {
    if (current.includes(each)) each.setAttribute("aria-current", "true");
    else each.removeAttribute("aria-current");
  }
}

function unfold(target) {
  let fold = target?.closest("details");
  for (; fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// A text as one part of an address. Colons separate the parts.
const encoded = (text) => encodeURIComponent(text.toWellFormed()).replaceAll("%2F", "/");

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // Someone typed a bare percent sign.
  }
}

// Moves the reader through the page. Without it, every step and area is simply shown in turn.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function markCurrent(elements, current) {
  for (const element of elements) {
    if (element === current) element.setAttribute("aria-current", "true");
    else element.removeAttribute("aria-current");
  }
}

// The full address is given because a notebook's frame takes its base address from the notebook.
function remember(id) {
  history.replaceState(null, "", `${location.href.split("#")[0]}#${id}`);
}

// The walk-through.

function showPath(path) {
  markCurrent(all(".path"), path);
  markCurrent(all(".tabs a"), document.querySelector(`.tabs a[href="#${path.id}"]`));
}

function showStep(node) {
  const nodes = all(".node", node.parentElement);
  markCurrent(nodes, node);
  const [back, next] = all("[data-move]", node.nextElementSibling);
  back.disabled = node === nodes[0];
  next.disabled = node === nodes.at(-1);
}

function goToStep(node) {
  showStep(node);
  remember(node.nextElementSibling.id);
  node.focus({ preventScroll: true });
  node.nextElementSibling.scrollIntoView({ block: "nearest" });
  node.scrollIntoView({ block: "nearest" });
}

function moveStep(by) {
  const nodes = all(".path[aria-current] .node");
  const node = nodes[nodes.findIndex((each) => each.hasAttribute("aria-current")) + by];
  if (node) goToStep(node);
}

function onArrowKey(event) {
  const walk = document.querySelector(".path[aria-current]")?.getBoundingClientRect();
  const inView = walk && walk.top < innerHeight && walk.bottom > 0;
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!inView || modified || event.target.closest("dialog, pre")) return;
  // Up and down scroll the page as usual, unless the reader is in the call tree.
  const vertical = event.target.closest(".node") ? { ArrowUp: -1, ArrowDown: 1 } : {};
  const by = { ArrowLeft: -1, ArrowRight: 1, ...vertical }[event.key];
  if (!by) return;
  event.preventDefault();
  moveStep(by);
}

// The picture.

const card = document.getElementById("chosen-area");

function chooseArea(details) {
  const name = details?.dataset.area;
  const listed = (kind) => (details ? all(`${kind} a`, details).map((a) => a.textContent) : []);
  const related = [...listed(".uses"), ...listed(".users")];
  for (const box of all(".box")) {
    box.classList.toggle("chosen", box.dataset.area === name);
    box.classList.toggle("faded", !!name && ![name, ...related].includes(box.dataset.area));
  }
  for (const arrow of all(".arrow")) {
    const { source, target } = arrow.dataset;
    arrow.classList.toggle("faded", !!name && source !== name && target !== name);
  }
  card.hidden = !details;
  if (!details) return;
  card.lastElementChild.replaceChildren(details.querySelector(".area").cloneNode(true));
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function closeArea() {
  const chosen = all(".box.chosen");
  chooseArea(null);
  // Of the picture's two layouts, only the one that is shown takes the focus.
  for (const box of chosen) box.focus();
}

// Links within the page.

function reveal(target) {
  if (target?.matches("details")) target.open = true;
  if (target?.closest(".path")) showPath(target.closest(".path"));
  if (target?.matches(".step")) showStep(target.previousElementSibling);
}

function revealAddress() {
  const target = document.getElementById(location.hash.slice(1));
  reveal(target);
  target?.scrollIntoView();
}

function follow(link) {
  const target = document.getElementById(link.getAttribute("href").slice(1));
  if (link.matches(".box.chosen")) closeArea();
  else if (link.closest(".box, #chosen-area")) chooseArea(target);
  else if (link.matches(".node")) goToStep(link);
  else if (link.closest(".tabs")) {
    showPath(target);
    remember(target.id);
  } else {
    location.hash = target.id;
    revealAddress();
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  const button = event.target.closest("[data-move]");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    follow(link);
  } else if (button) moveStep(Number(button.dataset.move));
  else if (event.target.closest("#chosen-area .close")) closeArea();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.closest("#overview") && card) closeArea();
  else onArrowKey(event);
});
addEventListener("beforeprint", () => document.querySelector(".more")?.setAttribute("open", ""));
addEventListener("hashchange", revealAddress);

// The bar marks the section that crosses the upper part of the window.
const sections = new IntersectionObserver(
  (changes) => {
    const id = changes.findLast((change) => change.isIntersecting)?.target.id;
    if (id) markCurrent(all(".bar nav a"), document.querySelector(`.bar nav a[href="#${id}"]`));
  },
  { rootMargin: "-25% 0px -74% 0px" },
);
for (const section of all("main > section")) sections.observe(section);

for (const first of all(".node:first-child")) showStep(first);
reveal(document.querySelector(".path"));
document.documentElement.classList.add("scripted");
revealAddress();

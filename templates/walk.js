// The walk-through. Without it, every step is simply shown in turn.

function showPath(path) {
  const tab = document.querySelector(`.journeys a[href="#${path.id}"]`);
  markCurrent(all(".path"), path);
  markCurrent(all(".journeys a"), tab);
  unfold(tab);
}

function showStep(step) {
  const [path, node] = [step.closest(".path"), step.previousElementSibling];
  const nodes = all(".node", path);
  markCurrent(nodes, node);
  const [back, next] = all("[data-move]", step);
  back.disabled = node === nodes[0];
  next.disabled = node === nodes.at(-1);
  const number = String(nodes.indexOf(node) + 1);
  const messages = all(".message", path);
  markCurrent(messages, ...messages.filter((each) => each.dataset.steps.split(" ").includes(number)));
}

const currentNode = (path) => path.querySelector(".node[aria-current]");

function goToStep(node) {
  go(addressOf(node), { replace: true });
  node.focus({ preventScroll: true });
  // A step that is taller than the window shows its start.
  node.nextElementSibling.firstElementChild.scrollIntoView({ block: "nearest" });
  node.scrollIntoView({ block: "nearest" });
}

function moveStep(by) {
  const path = document.querySelector(".path[aria-current]");
  const nodes = all(".node", path);
  const node = nodes[nodes.indexOf(currentNode(path)) + by];
  if (node) goToStep(node);
}

function onArrowKey(event) {
  const walk = document.querySelector(".path[aria-current]")?.getBoundingClientRect();
  const inView = walk && walk.top < innerHeight && walk.bottom > 0;
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  // Code that is too wide for a phone needs the keys for its own scrolling.
  const code = event.target.closest("pre");
  const isTaken = event.target.closest("dialog, input") || code?.scrollWidth > code?.clientWidth;
  if (!inView || modified || isTaken) return;
  // Up and down scroll the page as usual, unless the reader is in the call tree.
  const vertical = event.target.closest(".node") ? { ArrowUp: -1, ArrowDown: 1 } : {};
  const by = { ArrowLeft: -1, ArrowRight: 1, ...vertical }[event.key];
  if (!by) return;
  event.preventDefault();
  moveStep(by);
}

document.addEventListener("keydown", onArrowKey);
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-move]");
  if (button) moveStep(Number(button.dataset.move));
});

for (const first of all(".node:first-child + .step")) showStep(first);
if (byId("path-1")) showPath(byId("path-1"));

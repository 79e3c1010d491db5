// Every view has an address: an element's id, and after a colon what is chosen or typed in it.
// The page shows whatever the address says, so that Back, a reload and a shared link all work.

let underSearch = history.state?.underSearch ?? ""; // The address to which closing search returns.

// The full address is given because a notebook's frame takes its base address from the notebook.
function go(address, { replace = false, isWalk = false } = {}) {
  const url = `${location.href.split("#")[0]}#${address}`;
  const isSame = replace || address === location.hash.slice(1);
  if (!isSame) rememberPlace();
  history[isSame ? "replaceState" : "pushState"]({ underSearch, isWalk, top: scrollY }, "", url);
  return show(address);
}

// Left to itself, a browser returns to the element that an address names, not to the reader's place.
function rememberPlace() {
  history.replaceState({ ...history.state, top: scrollY }, "");
}

function leaveSearch() {
  go(underSearch);
}

// Gives the element that the address names, and does not scroll.
function show(address) {
  const [id, choice = "", ...rest] = address.split(":");
  if (id === "search") {
    showSearch(decoded(choice), decoded(rest.join(":")));
    return null;
  }
  underSearch = address;
  dialog.close();
  const target = byId(id);
  const card = byId(choice)?.matches(":has(> .card)") ? byId(choice) : null;
  for (const stage of all(".stage")) {
    if (target?.matches(".view") && stage.contains(target)) showView(target, card);
    else showView(stage.querySelector(".view"), null);
  }
  unfold(target);
  if (target?.closest(".path")) showPath(target.closest(".path"));
  if (target?.matches(".step")) showStep(target);
  if (target?.matches(".table")) filterTable(target, decoded(choice));
  return target;
}

function arrive() {
  const top = history.state?.top;
  const target = show(location.hash.slice(1));
  if (top === undefined) bringIntoView(target);
  else scrollTo({ top });
}

function bringIntoView(target) {
  (target?.closest(".stage") ?? target)?.scrollIntoView();
  rememberPlace();
}

function follow(link) {
  const address = addressOf(link);
  const [stage, target] = [link.closest(".stage"), byId(address)];
  if (link.closest("#found")) {
    go(address, { isWalk: true });
    found.focus();
  } else if (link.matches("#overview .box.chosen")) closeCard(stage);
  else if (stage && target?.matches(":has(> .card)")) chooseCard(stage, target);
  else if (stage && target?.matches(".view")) go(address);
  else if (link.matches(".node")) goToStep(link);
  else if (link.matches(".message")) go(address, { replace: true });
  else if (link.closest(".journeys")) go(addressOf(currentNode(target)));
  else {
    const shown = go(address);
    moveFocus(shown);
    bringIntoView(shown);
  }
}

// Tab goes on from where a link led, as it would after the browser's own jump.
function moveFocus(target) {
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});
addEventListener("popstate", arrive);
addEventListener("scrollend", rememberPlace);
addEventListener("beforeprint", () => all("#start .more").forEach(unfold));

// The bar marks the section that crosses the upper part of the window.
const sections = new IntersectionObserver(
  (changes) => {
    const section = changes.findLast((change) => change.isIntersecting)?.target;
    const links = all(".bar nav a");
    if (section) markCurrent(links, links.find((link) => section.contains(byId(addressOf(link)))));
  },
  { rootMargin: "-25% 0px -74% 0px" },
);
for (const section of all("main > section")) sections.observe(section);

document.documentElement.classList.add("scripted");
if (location.hash.startsWith("#search")) show(underSearch);
history.scrollRestoration = "manual";
arrive();

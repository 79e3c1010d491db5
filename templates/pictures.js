// A stage has pictures, and a panel that shows the card of the chosen box. Its address is
// `PICTURE:CARD`. Without scripts, a box links to its card in the lists further down.

const currentView = (stage) => stage.querySelector(".view[aria-current]");
const boxesFor = (view, card) => all(".box", view).filter((box) => addressOf(box) === card.id);

function showView(view, chosen) {
  const stage = view.closest(".stage");
  const tabs = all(".tabs a", stage);
  markCurrent(all(".view", stage), view);
  markCurrent(tabs, tabs.find((tab) => addressOf(tab) === view.id));

  const card = chosen ?? byId(stage.dataset.default);
  const panel = stage.querySelector(".panel");
  panel.hidden = !card;
  panel.dataset.card = card?.id ?? "";
  if (card) panel.lastElementChild.replaceChildren(card.querySelector(".card").cloneNode(true));
  panel.scrollTop = 0;
  highlight(view, card, Boolean(chosen));
}

// Marks a card's box. What neither the card nor an arrow joins to it can be faded.
function highlight(view, card, fades) {
  const own = card ? boxesFor(view, card) : [];
  const keys = own.map((box) => box.dataset.key);
  const touches = ({ dataset }) => keys.includes(dataset.source) || keys.includes(dataset.target);
  const arrows = all(".arrow, .caption", view);
  const joined = arrows.filter(touches).flatMap(({ dataset }) => [dataset.source, dataset.target]);
  const named = card ? [card.id, ...all(".chip", card).map(addressOf)] : [];
  const canFade = fades && own.length > 0;
  for (const box of all(".box", view)) {
    const isNear = named.includes(addressOf(box)) || joined.includes(box.dataset.key);
    box.classList.toggle("chosen", own.includes(box));
    box.classList.toggle("faded", canFade && !isNear);
  }
  for (const arrow of arrows) arrow.classList.toggle("faded", canFade && !touches(arrow));
}

// A service opens into its own picture. Any other card stays beside one that has its box.
function chooseCard(stage, card) {
  const views = [currentView(stage), ...all(".view", stage)];
  const view = byId(card.dataset.view) ?? views.find((each) => boxesFor(each, card).length) ?? views[0];
  go(`${view.id}:${card.id}`);
  const panel = stage.querySelector(".panel");
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function closeCard(stage) {
  const card = byId(stage.querySelector(".panel").dataset.card);
  if (!card || stage.dataset.default) return;
  const view = card.dataset.view ? stage.querySelector(".view") : currentView(stage);
  go(view.id);
  // Of the picture's two layouts, only the one that is shown takes the focus.
  for (const box of boxesFor(view, card)) box.focus();
}

document.addEventListener("click", (event) => {
  if (event.target.closest(".panel .close")) closeCard(event.target.closest(".stage"));
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !byId("search").open) all(".stage").forEach(closeCard);
});

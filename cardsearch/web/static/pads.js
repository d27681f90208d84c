// Entering cards and calls by clicking. This only writes in the fields, which the server reads and checks.

import { fault, one } from "./ask.js";

const SEATS = ["north", "south", "west", "east", "unseen"];
const FULL_HAND = 13;
const buttons = [...document.querySelectorAll(".pack button")];
const PACK = buttons.map((button) => button.dataset.card);
const SUITS = [...new Set(PACK.map(([suit]) => suit))];

const words = (name) => one(`#${name}`).value.toUpperCase().split(/\s+/).filter(Boolean);

// A hand's cards, or null if it is typed in a way that a click would spoil.
function held(seat) {
  const holdings = one(`#${seat}`).value.trim().toUpperCase().replaceAll("10", "T").split(".");
  const cards = holdings.flatMap((ranks, at) => [...ranks.replace("-", "")].map((rank) => SUITS[at] + rank));
  return cards.every((card) => PACK.includes(card)) ? cards : null;
}

function hold(seat, cards) {
  const ranks = (suit) => PACK.filter((card) => card[0] === suit && cards.includes(card)).map((card) => card[1]);
  one(`#${seat}`).value = cards.length ? SUITS.map((suit) => ranks(suit).join("")).join(".") : "";
}

// A second click takes the card back.
function give(card, target) {
  if (target === "play") {
    const played = words("play");
    one("#play").value = (played.at(-1) === card ? played.slice(0, -1) : [...played, card]).join(" ");
    return;
  }
  const own = held(target);
  if (!own) return one(`#${target}`).after(fault("To click cards into this hand, write it with dots or empty it."));
  for (const seat of SEATS.filter((each) => held(each)?.includes(card))) {
    hold(seat, held(seat).filter((each) => each !== card));
  }
  if (own.includes(card)) return;
  hold(target, [...own, card]);
  if (target === "unseen") one("#unseen").closest("details").open = true;
  else if (own.length + 1 === FULL_HAND) aim(SEATS.slice(0, 4).find((seat) => held(seat)?.length === 0) ?? "play");
}

function mark() {
  for (const button of buttons) {
    button.dataset.seat = SEATS.find((seat) => held(seat)?.includes(button.dataset.card))?.[0].toUpperCase() ?? "";
  }
  for (const seat of SEATS) one(`[for=${seat}] span`).textContent = held(seat)?.length ? `(${held(seat).length})` : "";
}

one("#typed").addEventListener("click", ({ target }) => {
  const { card, call } = target.closest(".pad button")?.dataset ?? {};
  if (card === undefined && call === undefined) return;
  one("#typed .fault")?.remove();
  if (card) give(card, one("[name=target]:checked").value);
  else one("#auction").value = (call ? [...words("auction"), call] : words("auction").slice(0, -1)).join(" ");
  mark();
});

function aim(name) {
  const choice = one(`[name=target][value="${name}"]`);
  if (choice) choice.checked = true;
}

one("#typed").addEventListener("focusin", ({ target }) => aim(target.id));
one("#typed").addEventListener("input", mark);
addEventListener("pageshow", () => (aim(document.activeElement.id), mark()));

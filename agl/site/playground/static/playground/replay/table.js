// Draws the table as it stands after one event of a tape.

import { fill, h } from "../dom.js";
import { toneOf } from "../widgets.js";
import { card } from "./cards.js";
import { actionOf, chips, netOf, words } from "./words.js";

// Where each seat goes, clockwise from the viewer's; table.css places them. At a full table no
// seat is level with the board, so that ten fit on a phone.
const PLACES = {
  2: "s n",
  3: "s wnw ene",
  4: "s w n e",
  5: "s wsw nw ne ese",
  6: "s wsw wnw n ene ese",
  7: "s wsw wnw nw ne ene ese",
  8: "s wsw wnw nw n ne ene ese",
  9: "s sw wsw wnw nw ne ene ese se",
  10: "s sw wsw wnw nw n ne ene ese se",
};
const BOARD_SIZE = 5;

export function drawTable(element, tape, step) {
  const event = tape.events[step];
  const { seats } = event.state;
  const places = PLACES[seats.length].split(" ");
  const first = Math.max(seats.findIndex((seat) => seat.chair === tape.heroChair), 0);
  const placeOf = (index) => places.at(index - first);
  fill(
    element,
    h("div.felt"),
    middle(event),
    seats.map((seat, index) => [
      seatOf(seat, placeOf(index), tape, event),
      seat.bet > 0 && h("span.bet", { "data-place": placeOf(index) }, chips(seat.bet)),
    ]),
  );
}

/** Rings what REI is talking about: "pot", "board" or "chair:N". */
export function highlight(element, targets) {
  for (const part of element.querySelectorAll("[data-target]")) {
    part.classList.toggle("highlight", targets.includes(part.dataset.target));
  }
}

function middle(event) {
  const { pot, pots, board, extraBoards } = event.state;
  const fresh = event.type === "board" ? event.cards : [];
  const dealt = (code) => {
    const element = card(code);
    element.classList.toggle("fresh", fresh.includes(code));
    return element;
  };
  const row = (cards) =>
    h("div.run", Array.from({ length: BOARD_SIZE }, (_, i) => (cards[i] ? dealt(cards[i]) : h("span.playing-card.slot"))));
  const parts = pots.length > 1 ? pots.map(({ amount }) => chips(amount)) : null;
  return h(
    "div.middle",
    h("p.pot", { "data-target": "pot" }, words.pot, h("b", chips(event.totalPot ?? pot))),
    h("div.board", { "data-target": "board" }, [board, ...extraBoards].map(row)),
    parts && h("p.pots", `${words.mainPot} ${parts[0]} · ${words.sidePot} ${parts.slice(1).join(", ")}`),
  );
}

function seatOf(seat, place, tape, event) {
  const isHero = seat.chair === tape.heroChair;
  const holdsCards = event.type !== "handStart" && (!seat.folded || seat.cards.length > 0);
  const [note, tone] = noteOn(seat, tape, event) ?? [];
  const element = h(
    "div.seat",
    { "data-place": place },
    h("div.hole", holdsCards && [card(seat.cards[0]), card(seat.cards[1])]),
    h(
      "div.plate",
      { "data-target": `chair:${seat.chair}` },
      h("bdi.name", { title: seat.name }, seat.name),
      h("b.behind", chips(seat.stack)),
      seat.chair === tape.dealerChair && h("span.dealer", { role: "img", "aria-label": words.dealer }, "D"),
    ),
    note && h("span.note", { "data-tone": tone }, note),
  );
  element.classList.toggle("hero", isHero);
  element.classList.toggle("folded", seat.folded);
  element.classList.toggle("to-act", seat.chair === event.state.actionChair);
  return element;
}

/** The seat's result, or else its last action on this street: [text, tone]. */
function noteOn(seat, tape, event) {
  const net = event.results?.find(({ chair }) => chair === seat.chair)?.net;
  if (net) return [netOf(net), toneOf(net)];
  if (seat.chair === event.state.actionChair) return [words.toAct, "brand"];
  if (event.returned && event.chair === seat.chair) return [`${words.returned} ${chips(event.returned)}`, "plain"];
  if (seat.allIn) return [words.allIn, "bad"];
  const last = tape.events.slice(0, event.seq + 1).findLast(
    (each) => each.type === "board" || (each.type === "actionResult" && each.chair === seat.chair),
  );
  if (!last?.actionType) return null;
  return [actionOf(last), { BET: "warn", RAISE: "warn", CALL: "good" }[last.actionType] ?? "plain"];
}

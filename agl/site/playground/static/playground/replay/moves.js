// The hand's actions so far, and those to come, as a list to seek by.

import { fill, h } from "../dom.js";
import { card } from "./cards.js";
import { actionOf, words } from "./words.js";

export function nameOf(event, chair = event.chair) {
  return event.state.seats.find((seat) => seat.chair === chair).name;
}

export function drawMoves(list, tape, step, onSeek) {
  const hadFocus = list.contains(document.activeElement);
  const current = fill(list, rows(tape, step, onSeek)).querySelector("[aria-current=true]");
  if (hadFocus) current?.focus({ preventScroll: true });
  // Not scrollIntoView, which on a phone would take the page away from the table.
  list.scrollTop = current ? current.offsetTop - list.offsetTop - list.clientHeight / 2 : 0;
}

function rows(tape, step, onSeek) {
  const listed = tape.events.filter(({ type }) => ["holeCards", "actionResult", "board", "showdown"].includes(type));
  const current = listed.findLast(({ seq }) => seq <= step);
  return listed.map((event) => {
    const attributes = { onclick: () => onSeek(event.seq), "aria-current": event === current };
    const isToCome = event.seq > step;
    const row = event.actionType
      ? h("button.row", attributes, h("bdi", nameOf(event)), h("small", actionOf(event)))
      : h("button.row.street", attributes, words.streets[event.state.phase], h("span", !isToCome && event.cards?.map(card)));
    row.classList.toggle("to-come", isToCome);
    return row;
  });
}

// The hand's actions so far, and those to come, as a list to seek by.

import { h } from "../dom.js";
import { card } from "./cards.js";
import { actionOf, words } from "./words.js";

export function nameOf(event, chair = event.chair) {
  return event.state.seats.find((seat) => seat.chair === chair).name;
}

export function movesView(tape, step, onSeek) {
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

// The conversation's bubbles.

import { byId, fill, h } from "../dom.js";

const SOURCES = { llm: "Claude", template: "template", safety: "safety reply", client: "the game's own line" };

export const playerTurn = (text) => h("div.turn.mine", h("p.bubble", text));
export const waitingTurn = () => h("div.turn.hers", h("p.bubble.waiting", { "aria-hidden": true }, "•••"));
export const gameNote = (text) => h("p.hint.happening", text);

/** `line` is a reply, a reaction or a line of the history. */
export function characterTurn(line, { isReaction = false, contacts = null } = {}) {
  const about = [line.emotion, SOURCES[line.source], isReaction && "on a game event"];
  return h(
    "div.turn.hers",
    h("p.bubble", line.text),
    h("p.hint", about.filter(Boolean).join(" · ")),
    contacts && !line.text.includes(contacts) && h("p.problem", contacts),
  );
}

export function setBadges(turn, badges, onclick) {
  fill(turn, turn.firstChild, h("button.badges", { onclick, title: "Show this reading" }, badges));
}

export function append(...turns) {
  byId("log").append(...turns);
  scrollToEnd();
}

export function scrollToEnd() {
  byId("log").scrollTop = byId("log").scrollHeight;
}

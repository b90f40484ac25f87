import { h } from "../dom.js";
import { words } from "./words.js";

// The selector keeps phones from drawing the suits as emoji.
const SUITS = { s: "♠\ufe0e", h: "♥\ufe0e", d: "♦\ufe0e", c: "♣\ufe0e" };

/** A card such as "Td", or the back of one. */
export function card(code) {
  if (!code) return h("span.playing-card.back", { role: "img", "aria-label": words.hidden });
  const [rank, suit] = [code[0].replace("T", "10"), code[1]];
  const attributes = { role: "img", "aria-label": `${rank} ${words.suits[suit]}`, "data-card": code };
  return h("span.playing-card", attributes, h("b", rank), h("i", SUITS[suit]));
}

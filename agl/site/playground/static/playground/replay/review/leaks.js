// Each leak unfolds to its hands, and each of those opens at the decision.

import { h } from "../../dom.js";
import { badge } from "../../widgets.js";
import { addressWith } from "../address.js";
import { card } from "../cards.js";
import { blinds, words } from "../words.js";

export function leaksView(leaks, unfolded, onOpen) {
  const say = words.review;
  const handRow = ({ handId, sourceId, hero, step, cards, board, costBb }) => {
    const place = { hand: handId, hero, step, sample: null, page: null };
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
      event.preventDefault();
      onOpen(place);
    };
    return h(
      "a.row",
      { href: addressWith(place), onclick },
      h("span", words.hand(sourceId)),
      h("span.held", cards.map(card)),
      h("span.held.common", board.map(card)),
      h("small", costBb === null ? "–" : blinds(-costBb)),
    );
  };
  return leaks.map(({ kind, street, title, count, priced, costBb, hands }) => {
    const key = `${kind} ${street}`;
    const ontoggle = ({ target }) => (target.open ? unfolded.add(key) : unfolded.delete(key));
    return h(
      "details.leak",
      { open: unfolded.has(key) ? "" : null, ontoggle },
      h(
        "summary",
        h("span", h("b", title), h("span.hint", `${words.streets[street]} · ${say.times(count, priced)}`)),
        priced > 0 && badge(blinds(-costBb), "bad"),
      ),
      h("div.rows", hands.map(handRow)),
      count > hands.length && h("p.hint", say.dearest(hands.length)),
    );
  });
}

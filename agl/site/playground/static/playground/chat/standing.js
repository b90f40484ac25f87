// The character's affection for the player, and what she remembers.

import { byId, fill, h } from "../dom.js";
import { badge, signed, spaced, toneOf } from "../widgets.js";

const LEDGER_ROWS = 3;
const KIND_TONES = { fact: "brand", moment: "info", note: "info", summary: "warn" };

export function showAffection({ level, stage, history }) {
  byId("level").textContent = level;
  byId("stage").textContent = stage;
  byId("affection").style.setProperty("--level", `${level}%`);
  byId("affection").setAttribute("aria-valuenow", level);
  const row = ({ reason, note, delta }) =>
    h("p.heading", note ?? spaced(reason), h("b", { "data-tone": toneOf(delta) }, signed(delta)));
  fill(byId("ledger"), history.slice(0, LEDGER_ROWS).map(row));
}

export function showMemories({ results }, forget) {
  const row = (memory) =>
    h(
      "li",
      badge(memory.kind, KIND_TONES[memory.kind]),
      h("span", memory.text),
      h("button.quiet", { onclick: () => forget(memory), "aria-label": `Forget: ${memory.text}`, title: "Forget this" }, "×"),
    );
  fill(byId("memories"), results.length ? results.map(row) : h("li.hint", "Nothing yet. Try telling her your name."));
}

// The computed facts behind the line on display.

import { byId, fill, h } from "../dom.js";
import { percent } from "../widgets.js";
import { words } from "./words.js";

const FORMATS = { potOdds: percent, equity: percent, outs: String, spr: (ratio) => ratio.toFixed(1) };

export function drawFigures(facts = {}) {
  const isAgainstRandom = facts.equityAssumption?.includes("random");
  const labels = { ...words.figures, ...(isAgainstRandom && { equity: words.againstRandom }) };
  const figure = ([name, format]) =>
    h(
      "div",
      { title: name === "equity" ? facts.equityAssumption : null },
      h("dt", labels[name]),
      h("dd", facts[name] == null ? "–" : format(facts[name])),
    );
  fill(byId("figures"), Object.entries(FORMATS).map(figure));
}

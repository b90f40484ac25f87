// The computed facts behind the line on display, and what REI would do there.

import { byId, fill, h } from "../dom.js";
import { badge, percent } from "../widgets.js";
import { actionOf, words } from "./words.js";

const FORMATS = { potOdds: percent, equity: percent, outs: String, spr: (ratio) => ratio.toFixed(1) };

export function drawFigures({ facts = {}, recommendation } = {}) {
  const isAgainstRandom = facts.equityAssumption?.includes("random");
  const isAgainstRange = isAgainstRandom && facts.rangeEquity != null;
  const equity = isAgainstRange ? words.againstRange : isAgainstRandom ? words.againstRandom : words.figures.equity;
  const labels = { ...words.figures, equity };
  const values = { ...facts, equity: facts.rangeEquity ?? facts.equity };
  const figure = ([name, format]) => h("div", h("dt", labels[name]), h("dd", values[name] == null ? "–" : format(values[name])));
  fill(byId("figures"), Object.entries(FORMATS).map(figure));
  fill(byId("advice"), recommendation && adviceView(recommendation, facts));
}

function adviceView({ type, amountTo, allIn, mix, reason }, facts) {
  const shares = Object.entries(mix).sort(([, one], [, other]) => other - one);
  return [
    h("div.heading", h("h2", words.recommended), h("b", actionOf({ actionType: type, amount: facts.toCall, amountTo, allIn }))),
    h("div.badges", shares.map(([kind, share]) => badge(`${words.kinds[kind]} ${percent(share)}`, kind === type ? "brand" : "plain"))),
    h("p.hint", reason),
  ];
}

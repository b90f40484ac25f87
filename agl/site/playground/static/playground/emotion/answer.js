// One event's answer: the emotion, why, and who gave it.

import { h } from "../dom.js";
import { badge, facts, meter, spaced } from "../widgets.js";

const METHODS = { rule: ["rules", "info"], cached: ["cached", "info"], ml: ["Claude", "brand"] };

export function answerView(type, answer) {
  const { fallback_reason: fallback, rule_answer: byRules } = answer;
  const isPending = answer.refinement?.status === "pending";
  const cost = answer.cost ? `$${answer.cost.toFixed(6)}` : isPending ? "cost not known yet" : "free";
  const { guess } = answer;
  return [
    h(
      "div.heading",
      h("b.emotion", answer.emotion),
      h("div.badges", badge(...METHODS[answer.method]), isPending && badge("asking Claude…", "brand")),
    ),
    h("blockquote.reasoning", answer.reasoning),
    h("div.meters", meter("Intensity", answer.intensity), meter("Confidence", answer.confidence)),
    facts({
      Event: h("code", type),
      Animation: h("code", answer.action),
      "Time and cost": `${answer.latency_ms.toFixed(2)} ms · ${cost}`,
      "Counts as": answer.counts_as && h("code", answer.counts_as),
      "Guess from its name": guess && `${guess.emotion}, ${guess.intensity}`,
      "The rules said": byRules && `${byRules.emotion}, ${byRules.intensity}`,
      "Model wanted, not used": fallback && spaced(fallback),
    }),
    answer.warnings.map((warning) => h("p.problem", warning)),
  ];
}

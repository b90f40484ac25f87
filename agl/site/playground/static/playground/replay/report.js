// The report pane: each street, with the decisions made on it.

import { h } from "../dom.js";
import { badge } from "../widgets.js";
import { actionOf, blinds, chips, words } from "./words.js";

const GRADE_TONES = { sound: "good", close: "warn", questionable: "bad" };

export function reportView(report, { onAsk, onSeek }) {
  if (!report) return [h("p.hint", words.reportHint), h("button.primary", { onclick: onAsk }, words.askReport)];

  const decisionView = (decision) =>
    h(
      "button.decision",
      { onclick: () => onSeek(decision.step) },
      h(
        "span.heading",
        h("b", actionOf({ ...decision, amount: decision.facts.toCall })),
        h(
          "span.badges",
          decision.step === report.keyStep && badge(words.keyDecision, "brand"),
          decision.cost > 0 && badge(blinds(-decision.cost), "bad"),
          badge(words.grades[decision.grade], GRADE_TONES[decision.grade]),
        ),
      ),
      h("span", decision.keyLine),
      decision.details.map((line) => h("span.hint", line)),
    );
  return [
    h("b.label", report.keyLine),
    [...report.details, ...report.analysis].map((paragraph) => h("p.analysis", paragraph)),
    report.streets.map(({ street, pot, summary }) =>
      h(
        "section.chapter",
        h("div.heading", h("h2", words.streets[street]), h("span.hint", `${words.pot} ${chips(pot)}`)),
        h("p.hint", summary),
        report.decisions.filter((decision) => decision.street === street).map(decisionView),
      ),
    ),
  ];
}

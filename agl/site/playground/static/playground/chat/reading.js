// How a line was read, and the state of the conversation's loop.

import { h } from "../dom.js";
import { badge, facts, meter, percent, signed, spaced, toneOf } from "../widgets.js";

/** What stands out about a message, to go under its bubble. */
export function badgesOf({ analysis, affection, loop }) {
  const { adjusted_sentiment: felt, farewell } = analysis;
  return [
    badge(felt.label, { positive: "good", negative: "bad" }[felt.label]),
    analysis.tsundere.is_tsundere && badge("tsundere", "brand"),
    farewell.is_farewell && badge(`${farewell.farewell_type} farewell`, "info"),
    analysis.is_abusive && badge("abusive", "bad"),
    analysis.is_crisis && badge("crisis", "warn"),
    loop.loop_detected && badge("loop", "warn"),
    affection.delta !== 0 && badge(`♥ ${signed(affection.delta)}`, toneOf(affection.delta)),
  ];
}

export function readingView(text, { analysis, fallback_reason: fallback }) {
  const { tsundere, farewell } = analysis;
  const score = (label, { score }) => meter(label, score, { isSigned: true });
  const meaning = [tsundere.is_tsundere && tsundere, farewell.is_farewell && farewell].find(Boolean);
  return [
    h("blockquote.reasoning", marked(text, analysis.spans)),
    h(
      "div.meters",
      score("As said", analysis.sentiment),
      score("As meant", analysis.adjusted_sentiment),
      meter("Tsundere", tsundere.tsundere_confidence),
      meter("Confidence", analysis.confidence),
    ),
    meaning && h("p.hint", meaning.suggested_interpretation),
    facts({
      Language: analysis.language,
      About: { character: "the character", self: "the player", other: "something else" }[analysis.target],
      Patterns: tsundere.detected_patterns.map(spaced).join(", "),
      "Ends the talk": farewell.is_conversation_ending && "yes",
      "Model not used": fallback && spaced(fallback),
    }),
  ];
}

export function loopView(loop) {
  if (!loop.loop_detected) return h("p.hint", loop.outcome ? `The loop ended: ${spaced(loop.outcome)}.` : "No loop.");
  return [
    h("div.badges", loop.repeated_patterns.map((pattern) => badge(spaced(pattern), "warn"))),
    facts({
      Severity: `${percent(loop.loop_severity)}, over ${loop.loop_duration} lines`,
      "Way out": spaced(loop.suggested_intervention),
    }),
  ];
}

/** Spans count code points, and may overlap. */
function marked(text, spans) {
  const characters = [...text];
  const parts = [];
  let done = 0;
  for (const { start, end, kind } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    parts.push(characters.slice(done, from).join(""), h("mark", { title: kind }, characters.slice(from, end).join("")));
    done = end;
  }
  return [...parts, characters.slice(done).join("")];
}

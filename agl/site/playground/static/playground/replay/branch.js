// The what-if pane: choose another action, compare it with the real one, and play on from there.

import { h, onSubmit } from "../dom.js";
import { percent } from "../widgets.js";
import { nameOf } from "./moves.js";
import { actionOf, chips, words } from "./words.js";

/** The action at this step, or else the next one, or else the last. */
function actionNear(tape, step) {
  const actions = tape.events.filter(({ type }) => type === "actionResult");
  return actions.find(({ seq }) => seq >= step) ?? actions.at(-1);
}

export function choiceView(tape, step, onChoose) {
  const real = actionNear(tape, step);
  if (!real) return h("p.hint", words.noAction);
  return [
    h("h2", `${words.played} · ${words.streets[real.state.phase]}`),
    h("p.heading.played", h("bdi", nameOf(real)), h("b", actionOf(real))),
    h("h2", words.instead),
    choices(tape.events[real.seq - 1], (action) => onChoose({ step: real.seq, action })),
  ];
}

/** The step that a what-if is shown at: the open decision, or else the last action. */
export function stopOf({ tape }) {
  return tape.events.findLast(({ type }) => type === "actionPrompt" || type === "actionResult").seq;
}

export function branchView({ request, answer }, { onChoose, onLeave }) {
  const end = answer.tape.events.at(-1);
  const playOn = (action) => onChoose({ ...request, deal: false, actions: [...(request.actions ?? []), action] });
  return [
    h("div.heading", h("b.label", answer.label), h("button.leave", { onclick: onLeave }, words.leaveBranch)),
    end.type === "actionPrompt" && [h("p.hint", words.then(nameOf(end))), choices(end, playOn)],
    answer.stop in words.stops && h("p.stop", words.stops[answer.stop]),
    answer.stop === "next_card" && h("button.primary", { onclick: () => onChoose({ ...request, deal: true }) }, words.deal),
    comparison(answer.real, answer.branch),
    answer.analysis.map((paragraph) => h("p.analysis", paragraph)),
  ];
}

/** A button for each action that is legal at a prompt. */
function choices({ state }, onChoose) {
  const { check, call, minRaiseTo, maxRaiseTo, allIn } = state.legal;
  const button = (type, amount) =>
    h("button", { onclick: () => onChoose({ type }) }, actionOf({ actionType: type, amount }));
  const raise = state.seats.some(({ bet }) => bet > 0) ? "RAISE" : "BET";
  const limits = { min: minRaiseTo, max: maxRaiseTo, value: minRaiseTo, step: "any" };
  const sized = h(
    "form.pair",
    h("button", words.actions[raise]),
    h("input", { type: "number", name: "amount", required: "", "aria-label": words.amount, ...limits }),
  );
  onSubmit(sized, ({ amount }) => onChoose({ type: raise, amountTo: Number(amount) }));
  return h(
    "div.choices",
    button("FOLD"),
    check ? button("CHECK") : button("CALL", call),
    allIn && minRaiseTo !== null && button("ALLIN"),
    minRaiseTo !== null && sized,
  );
}

function comparison(...lines) {
  const formats = { pot: chips, stack: chips, price: percent, priceOffered: percent, foldsNeeded: percent };
  const row = (name, cells) => h("tr", h("th", { scope: "row" }, name), cells.map((cell) => h("td", cell)));
  const figures = Object.entries(formats)
    .filter(([key]) => lines.some((line) => line[key] != null))
    .map(([key, format]) => row(words[key], lines.map((line) => (line[key] == null ? "–" : format(line[key])))));
  return h(
    "table.comparison",
    h("tr", h("td"), h("th", words.played), h("th", words.whatIf)),
    row(words.action, lines.map(actionOf)),
    figures,
  );
}

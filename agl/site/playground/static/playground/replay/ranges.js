// The range pane: what each opponent may hold, as the usual 13 by 13 grid.

import { byId, fill, h } from "../dom.js";
import { percent } from "../widgets.js";
import { words } from "./words.js";

const RANKS = [..."AKQJT98765432"];
/** From this weight a cell is bright enough for dark text. */
const BRIGHT = 0.75;

export class RangePane {
  #ranges = [];
  #chair = null;
  #lastAsked = 0;
  hasFailed = false;

  constructor(session) {
    this.session = session;
  }

  /** `request` is a call to one of the two routes that give ranges. */
  async show(request) {
    const asked = ++this.#lastAsked;
    byId("range").classList.add("stale");
    this.hasFailed = false;
    const { ranges } = await this.session.call(request).catch((error) => {
      this.hasFailed = true;
      throw error;
    });
    if (asked !== this.#lastAsked) return;
    this.#ranges = ranges;
    byId("range").classList.remove("stale");
    this.draw();
  }

  choose(chair) {
    this.#chair = chair;
    this.draw();
  }

  draw() {
    const shown = this.#ranges.find(({ chair }) => chair === this.#chair) ?? this.#ranges[0];
    if (!shown) return fill(byId("range"), h("p.hint", words.noRange));
    const option = ({ chair, name }) => h("option", { value: chair, selected: chair === shown.chair ? "" : null }, name);
    const onchange = ({ target }) => this.choose(Number(target.value));
    return fill(
      byId("range"),
      h("select", { "aria-label": words.opponent, onchange }, this.#ranges.map(option)),
      h("table.range", { "aria-label": shown.name }, h("tbody", shown.grid.map((weights, row) => h("tr", weights.map((weight, column) => cell(weight, row, column)))))),
      h("p.hint", words.rangeHint),
    );
  }
}

function cell(weight, row, column) {
  const suffix = row === column ? "" : row < column ? "s" : "o";
  const name = RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)] + suffix;
  return h(weight >= BRIGHT ? "td.bright" : "td", { "--weight": percent(weight), title: `${name}: ${percent(weight)}` }, name);
}

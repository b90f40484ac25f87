// A table of tracker statistics. Every share has its sample under it.

import { h } from "../../dom.js";
import { percent, toneOf } from "../../widgets.js";
import { netOf, words } from "../words.js";

const SMALL_SAMPLE = 20;

/** `rows` are pairs of a name and its statistics. */
export function statisticsTable(heading, rows) {
  const columns = Object.entries(words.review.statistics);
  const cell = ({ share, count, sample }) =>
    h(sample < SMALL_SAMPLE ? "td.thin" : "td", share === null ? "–" : percent(share), h("small", `${count}/${sample}`));
  const row = ([name, totals]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      h("td", totals.hands.toLocaleString("en")),
      h("td", totals.bbPer100 === null ? "–" : h("b", { "data-tone": toneOf(Math.round(totals.bbPer100)) }, netOf(Math.round(totals.bbPer100)))),
      columns.map(([key]) => cell(totals[key])),
    );
  const headings = [[heading], [words.hands], ["bb/100"], ...columns.map(([, names]) => names)];
  return h(
    "table.statistics",
    h("thead", h("tr", headings.map(([name, title]) => h("th", { scope: "col", title }, name)))),
    h("tbody", rows.map(row)),
  );
}

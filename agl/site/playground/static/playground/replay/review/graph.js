// Big blinds won so far, after each hand: in all, at showdowns, and without one.

import { fill, svg } from "../../dom.js";
import { blinds, words } from "../words.js";

const MARGIN = { left: 52, right: 22, top: 10, bottom: 24 };
const LINES = ["nonShowdownBb", "showdownBb", "netBb"];
const PIXELS_PER_TICK = { x: 110, y: 50 };

export function drawGraph(chart, points) {
  const { width, height } = chart.getBoundingClientRect();
  if (!width) return;
  const last = points.at(-1);
  const values = points.flatMap((point) => LINES.map((line) => point[line]));
  const [low, high, hands] = [Math.min(...values, -1), Math.max(...values, 1), last.hands || 1];
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const x = (count) => left + ((right - left) * count) / hands;
  const y = (value) => bottom - ((bottom - top) * (value - low)) / (high - low);
  const label = (number) => number.toLocaleString("en").replace("-", "−");

  chart.setAttribute("aria-label", words.review.graph(blinds(last.netBb), last.hands));
  fill(
    chart,
    ticks(low, high, height / PIXELS_PER_TICK.y).map((value) => [
      svg(value ? "path.grid" : "path.zero", { d: `M${left} ${y(value)}H${right}` }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, label(value)),
    ]),
    ticks(0, hands, width / PIXELS_PER_TICK.x).map((count) => svg("text", { x: x(count), y: height - 4, "text-anchor": "middle" }, label(count))),
    LINES.map((line) => svg("polyline", { "data-line": line, points: points.map((point) => `${x(point.hands)},${y(point[line])}`).join(" ") })),
  );
}

/** Up to about `count` round whole numbers between the two. */
function ticks(low, high, count) {
  const rough = Math.max((high - low) / count, 1);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

// The mood after each of the last events, and where it has faded to now.

import { fill, svg } from "../dom.js";
import { toneOf } from "../widgets.js";

const MARGIN = { left: 30, right: 30, top: 8, bottom: 26 };
const PIXELS_PER_EVENT = 62;
const MAX_LABEL_LENGTH = 10;

/** Each point is `{label, mood}`, oldest first. */
export function drawCurve(chart, points) {
  const { width, height } = chart.getBoundingClientRect();
  if (!width) return;
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const slots = Math.max(Math.floor((right - left) / PIXELS_PER_EVENT), 1);
  const shown = points.slice(-slots - 1);
  const x = (index) => left + ((right - left) * index) / Math.max(shown.length - 1, 1);
  const y = (value) => MARGIN.top + ((1 - value) / 2) * (height - MARGIN.top - MARGIN.bottom);
  const line = (measure) => smooth(shown.map(({ mood }, index) => [x(index), y(mood[measure])]));
  const area = `${line("valence")}V${y(0)}H${left}Z`;

  const moods = shown.map(({ mood }) => mood.emotion).join(", ");
  chart.setAttribute("aria-label", `The mood after each event: ${moods}`);
  fill(
    chart,
    svg(
      "linearGradient",
      { id: "by-valence", gradientUnits: "userSpaceOnUse", x1: 0, x2: 0, y1: y(1), y2: y(-1) },
      ["good", "plain", "bad"].map((tone, i) => svg("stop", { offset: 0.3 + i * 0.2, "data-tone": tone })),
    ),
    [1, 0, -1].map((value) => [
      svg("path.grid", { d: `M${left} ${y(value)}H${right}` }),
      svg("text", { x: 8, y: y(value) + 4 }, `${value}`),
    ]),
    svg("path.area", { d: area }),
    svg("path.arousal", { d: line("arousal") }),
    svg("path.valence", { d: line("valence") }),
    shown.map(({ label, mood }, index) => [
      svg(
        "circle",
        { cx: x(index), cy: y(mood.valence), r: 4.5, "data-tone": toneOf(mood.valence) },
        svg("title", `${label}: ${mood.emotion}, valence ${mood.valence}, arousal ${mood.arousal}`),
      ),
      svg("text", { x: x(index), y: height - 4 }, shortened(label)),
    ]),
  );
}

function shortened(label) {
  return label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH - 1)}…` : label;
}

/** Level at each point, so that the line never overshoots a value. */
function smooth([first, ...rest]) {
  let [lastX, lastY] = first;
  const curves = rest.map(([x, y]) => {
    const middle = (lastX + x) / 2;
    const curve = `C${middle} ${lastY} ${middle} ${y} ${x} ${y}`;
    [lastX, lastY] = [x, y];
    return curve;
  });
  return `M${first.join(" ")}${curves.join("")}`;
}

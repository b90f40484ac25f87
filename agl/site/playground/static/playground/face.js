// A face driven by VRM 1.0 expression weights, as a game's avatar would be.

import { byId } from "./dom.js";

const REST = { lid: 108, lower: 142, slant: 0, browIn: 101, browOut: 101, arch: 5, iris: 1,
  smile: 1.5, open: 0, width: 8, blush: 0.2, tear: 0, vein: 0, tilt: 0 };
// Like blend shapes: each preset is an offset from rest, scaled by its weight.
const SHAPES = {
  happy: { lid: 1, lower: -14, browIn: -5, browOut: -3, arch: 3, smile: 3, open: 22, width: 8, blush: 0.6, tilt: -4 },
  angry: { lid: 6, lower: -3, slant: 9, browIn: 13, browOut: -6, arch: -7, iris: -0.2, smile: -11, open: 7, width: 4, vein: 1.3 },
  sad: { lid: 7, slant: -7, browIn: -9, browOut: 9, arch: -14, smile: -15, width: 2, blush: -0.1, tear: 1.2, tilt: 4 },
  relaxed: { lid: 15, lower: -2, slant: -2, browOut: 2, smile: 9, width: 4, blush: 0.3, tilt: -3 },
  surprised: { lid: -8, lower: 4, browIn: -10, browOut: -8, arch: 4, iris: -0.25, smile: -12, open: 30, width: 1 },
};

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Face {
  #svg = byId("face").content.firstElementChild.cloneNode(true);
  #pose = REST;
  #frame = 0;

  constructor(holder) {
    this.#svg.querySelector("clipPath").id = `${holder.id}-eye`;
    this.#svg.querySelector(".eyeball").setAttribute("clip-path", `url(#${holder.id}-eye)`);
    for (const side of this.#svg.querySelectorAll(".side")) {
      const mirrored = side.cloneNode(true);
      mirrored.querySelector("clipPath")?.remove();
      mirrored.querySelector(".glint")?.setAttribute("cx", 97.5); // both eyes catch the same light
      mirrored.setAttribute("transform", "matrix(-1 0 0 1 240 0)");
      side.after(mirrored);
    }
    holder.append(this.#svg);
    this.blendTo({}, "neutral", 0);
  }

  blendTo(weights, name, milliseconds) {
    this.#svg.setAttribute("aria-label", `A face that looks ${name}`);
    const [from, to, start] = [this.#pose, poseOf(weights), performance.now()];
    const duration = reducedMotion.matches ? 0 : milliseconds;
    const step = () => {
      const time = duration ? Math.min((performance.now() - start) / duration, 1) : 1;
      const eased = 1 - (1 - time) ** 3;
      this.#pose = mapValues(from, (value, part) => value + (to[part] - value) * eased);
      this.#draw(this.#pose);
      if (time < 1) this.#frame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#frame);
    step();
  }

  #draw({ lid, lower, slant, browIn, browOut, arch, smile, open, width, ...rest }) {
    const [outer, inner] = [124 - slant * 0.5, 124 + slant * 0.4];
    const top = `M75 ${outer}C79 ${lid - slant * 0.6} 102 ${lid + slant} 108 ${inner}`;
    this.#shape(".eye-shape", `${top}C106 ${lower} 79 ${lower} 75 ${outer}Z`);
    this.#shape(".lash", `M71 ${outer - 3}L${top.slice(1)}`);
    this.#shape(".brow", `M77 ${browOut}Q92 ${(browIn + browOut) / 2 - arch} 107 ${browIn}`);
    const [left, right, y] = [120 - width, 120 + width, 162 - smile * 0.25 - open * 0.2];
    const lip = (x, drop, to) => `C${x} ${y + drop} ${240 - x} ${y + drop} ${to} ${y}`;
    const inset = width * 0.4;
    const upper = lip(left + inset, smile * 0.7, right);
    const under = lip(right - inset, (smile + open) * 0.7, left);
    this.#shape(".mouth", `M${left} ${y}${upper}${under}Z`);
    for (const [part, value] of Object.entries(rest)) this.#svg.style.setProperty(`--${part}`, value);
  }

  #shape(selector, path) {
    for (const part of this.#svg.querySelectorAll(selector)) part.setAttribute("d", path);
  }
}

function poseOf(weights) {
  const offset = (part) => (sum, name) => sum + (SHAPES[name][part] ?? 0) * (weights[name] ?? 0);
  return mapValues(REST, (value, part) => Object.keys(SHAPES).reduce(offset(part), value));
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

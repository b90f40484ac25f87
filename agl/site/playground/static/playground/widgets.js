// Small parts that the tabs share.

import { byId, h } from "./dom.js";

export const percent = (share) => `${Math.round(share * 100)}%`;
export const spaced = (name) => name.replaceAll("_", " ");
export const signed = (number) => (number > 0 ? `+${number}` : `${number}`.replace("-", "−"));
export const toneOf = (number) => (number > 0 ? "good" : number < 0 ? "bad" : "plain");

export function badge(text, tone = "plain") {
  return h("span.badge", { "data-tone": tone }, text);
}

/** A row of a `.meters` grid. A negative share, down to -1, runs left from the middle. */
export function meter(label, share, { isSigned = false, text = share.toFixed(2) } = {}) {
  const [from, to] = isSigned ? [0.5, 0.5 + share / 2].sort((a, b) => a - b) : [0, share];
  const tone = isSigned ? toneOf(share) : null;
  return [
    h("span", label),
    h("i.bar", { "--from": percent(from), "--to": percent(to), "data-tone": tone }),
    h("b", text),
  ];
}

/** A list of name and value pairs, without those that have no value. */
export function facts(pairs) {
  const given = Object.entries(pairs).filter(([, value]) => value);
  return h("dl.facts", given.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

/** Makes a tablist work by click and by arrow key. Returns the function that selects a tab. */
export function tablist(list, onSelect) {
  const tabs = [...list.children];
  const idOf = (tab) => tab.getAttribute("aria-controls");
  const select = (wanted) => {
    const chosen = tabs.find((tab) => idOf(tab) === wanted) ?? tabs[0];
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      byId(idOf(tab)).hidden = tab !== chosen;
    }
    onSelect(idOf(chosen));
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => select(idOf(tab));
    tab.onkeydown = (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      // After a click, the arrows are left to the replayer.
      if (!move || !tab.dataset.byKeyboard) return;
      event.preventDefault();
      const next = tabs.at((index + move) % tabs.length);
      next.focus();
      next.click();
    };
    tab.onfocus = () => (tab.dataset.byKeyboard = tab.matches(":focus-visible") ? "yes" : "");
  });
  return select;
}

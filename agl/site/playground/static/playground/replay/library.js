// Where hands come from: dropped or chosen files, pasted text, and the samples.

import { byId, fill, h, onSubmit } from "../dom.js";
import { badge, spaced } from "../widgets.js";
import { chips, locale, words } from "./words.js";

const SAMPLES = JSON.parse(byId("sample-hands").textContent);
const ROWS_AT_ONCE = 25;

export class Library {
  #imported = null;
  #rows = ROWS_AT_ONCE;
  #current = null;
  #buttons = new WeakMap();
  #lastChoice = 0;

  /** `onOpen(hand, title)` shows a hand; its title is a function, since the language may change. */
  constructor({ upload, onOpen, guarded }) {
    Object.assign(this, { upload, onOpen, guarded });
    const importFiles = guarded((files) => this.#import(files));
    byId("files").onchange = ({ target }) => {
      if (target.files.length) importFiles([...target.files]);
      target.value = ""; // so that the same file can be chosen again
    };
    const importText = (text) => importFiles([new File([text], "hand.txt")]);
    onSubmit(byId("paste-form"), ({ text }) => importText(text));

    const tab = byId("replayer");
    const hasFiles = (event) => !tab.hidden && event.dataTransfer.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (hasFiles(event)) event.preventDefault();
      tab.classList.toggle("dropping", hasFiles(event));
    });
    addEventListener("dragleave", () => tab.classList.remove("dropping"));
    addEventListener("drop", (event) => {
      tab.classList.remove("dropping");
      if (!hasFiles(event)) return;
      event.preventDefault();
      importFiles([...event.dataTransfer.files]);
    });
    addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text");
      if (!tab.hidden && text.trim() && !event.target.matches("input:not([type=range]), textarea")) importText(text);
    });
  }

  async openSample(sample = SAMPLES[0]) {
    const choice = ++this.#lastChoice;
    const { hands } = await this.upload([new File([sample.text], `${sample.slug}.txt`)]);
    if (choice === this.#lastChoice) await this.#open(sample, hands[0], () => sample.title[locale]);
  }

  draw() {
    const row = (item, open, ...content) => {
      const onclick = this.guarded(async () => {
        await open();
        byId("table").scrollIntoView({ block: "nearest" });
      });
      const button = h("button.row", { onclick, "aria-current": item === this.#current }, content);
      this.#buttons.set(item, button);
      return button;
    };
    const sampleRow = (sample) =>
      row(sample, () => this.openSample(sample), h("span", sample.title[locale]));
    fill(byId("samples"), SAMPLES.map(sampleRow));

    const { hands = [], rejected = [] } = this.#imported ?? {};
    const handRow = (hand) => {
      const summary = `${words.players(hand.players.length)} · ${words.pot} ${chips(hand.totalPot)}`;
      return row(hand, () => this.#openImported(hand), h("span", words.hand(hand.sourceId)), h("small", summary));
    };
    const rejectedRow = ({ sourceId, code, detail }) =>
      h("div.rejected", h("div.heading", h("b", sourceId), badge(spaced(code), "bad")), h("p.hint", detail));
    const showMore = () => {
      this.#rows *= 4;
      this.draw();
    };
    fill(
      byId("imported"),
      hands.length > 0 && [h("h2", words.imported(hands.length)), h("div.rows", hands.slice(0, this.#rows).map(handRow))],
      rejected.length > 0 && [
        h("h2", words.rejected(rejected.length)),
        h("div.rows", rejected.slice(0, this.#rows).map(rejectedRow)),
      ],
      Math.max(hands.length, rejected.length) > this.#rows && h("button", { onclick: showMore }, words.more),
    );
  }

  async #import(files) {
    const choice = ++this.#lastChoice;
    byId("panes").firstElementChild.click();
    fill(byId("imported"), h("p.hint", words.importing));
    try {
      this.#imported = await this.upload(files);
      this.#rows = ROWS_AT_ONCE;
    } finally {
      this.draw();
    }
    const { hands, rejected } = this.#imported;
    if (!hands.length && !rejected.length) throw new Error(words.noHands);
    if (hands.length && choice === this.#lastChoice) await this.#openImported(hands[0]);
  }

  #openImported(hand) {
    this.#lastChoice++;
    return this.#open(hand, hand, () => words.hand(hand.sourceId));
  }

  #open(item, hand, title) {
    // Not by drawing again, which would lose the list's scroll position and the focus.
    this.#buttons.get(this.#current)?.setAttribute("aria-current", false);
    this.#buttons.get(item)?.setAttribute("aria-current", true);
    this.#current = item;
    return this.onOpen(hand, title);
  }
}

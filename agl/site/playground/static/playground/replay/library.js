// Where hands come from: dropped or chosen files, pasted text, earlier imports and the samples.

import { byId, fill, h, onSubmit } from "../dom.js";
import { badge, spaced } from "../widgets.js";
import { writeAddress } from "./address.js";
import { chips, locale, words } from "./words.js";

const SAMPLES = JSON.parse(byId("sample-hands").textContent);
const ROWS_AT_ONCE = 25;

export class Library {
  /** The answer to the latest import, or until there is one, the player's stored hands. */
  #listed = { hands: [], rejected: [] };
  #rows = ROWS_AT_ONCE;
  #current = null;
  #buttons = new WeakMap();
  #lastChoice = 0;

  /** `onOpen(hand, title, place)` shows a hand; its title is a function, since the language may change. */
  constructor({ session, upload, onOpen, guarded }) {
    Object.assign(this, { session, upload, onOpen, guarded });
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

  /** Lists the stored hands, and opens the one at `place`, or else a sample. */
  async start(place) {
    await this.#listStored();
    if (this.#lastChoice) return;
    const isOpen = place.hand && (await this.openAt(place).then(() => true, () => false));
    if (!isOpen) await this.#openSample(SAMPLES[0]);
  }

  /** `place` is `{hand, sample?, hero?, step?}`, with the hand's id and a sample's slug. */
  openAt(place) {
    const sample = SAMPLES.find(({ slug }) => slug === place.sample);
    return sample ? this.#openSample(sample, place) : this.#openStored(place);
  }

  async #openStored(place) {
    const choice = ++this.#lastChoice;
    const listed = this.#listed.hands.find(({ id }) => id === place.hand);
    const hand = listed ?? (await this.session.call({ path: `rei/hands/${encodeURIComponent(place.hand)}` }));
    if (choice === this.#lastChoice) await this.#open(hand, hand, () => words.hand(hand.sourceId), place);
  }

  async #openSample(sample, place) {
    const choice = ++this.#lastChoice;
    const { hands } = await this.upload([new File([sample.text], `${sample.slug}.txt`)], { example: true });
    if (choice === this.#lastChoice) await this.#open(sample, hands[0], () => sample.title[locale], place);
  }

  async #listStored() {
    const before = this.#listed;
    const query = { limit: ROWS_AT_ONCE, cursor: before.next && new URL(before.next, location).searchParams.get("cursor") };
    const { results, next } = await this.session.call({ path: "rei/hands", query });
    if (before !== this.#listed) return; // an import or another click came first
    this.#listed = { hands: [...before.hands, ...results.filter(({ example }) => !example)], rejected: [], next, isStored: true };
    this.#rows = Infinity;
    this.draw();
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
      row(sample, () => this.#openSample(sample), h("span", sample.title[locale]));
    fill(byId("samples"), SAMPLES.map(sampleRow));

    const { hands, rejected, next, isStored } = this.#listed;
    const handRow = (hand) => {
      const summary = `${words.players(hand.players.length)} · ${words.pot} ${chips(hand.totalPot)}`;
      return row(hand, () => this.#openStored({ hand: hand.id }), h("span", words.hand(hand.sourceId)), h("small", summary));
    };
    const rejectedRow = ({ sourceId, code, detail }) =>
      h("div.rejected", h("div.heading", h("b", sourceId), badge(spaced(code), "bad")), h("p.hint", detail));
    const showMore = this.guarded(() => {
      this.#rows *= 4;
      return isStored ? this.#listStored() : this.draw();
    });
    const heading = isStored ? words.stored : words.imported(hands.length);
    fill(
      byId("imported"),
      hands.length > 0 && [h("h2", heading), h("div.rows", hands.slice(0, this.#rows).map(handRow))],
      rejected.length > 0 && [
        h("h2", words.rejected(rejected.length)),
        h("div.rows", rejected.slice(0, this.#rows).map(rejectedRow)),
      ],
      (next || Math.max(hands.length, rejected.length) > this.#rows) && h("button", { onclick: showMore }, words.more),
    );
  }

  async #import(files) {
    const choice = ++this.#lastChoice;
    byId("panes").firstElementChild.click();
    fill(byId("imported"), h("p.hint", words.importing));
    try {
      this.#listed = await this.upload(files, { hero: byId("hero-name").value.trim() });
      this.#rows = ROWS_AT_ONCE;
    } finally {
      this.draw();
    }
    const { hands, rejected } = this.#listed;
    if (!hands.length && !rejected.length) throw new Error(words.noHands);
    if (hands.length && choice === this.#lastChoice) await this.#openStored({ hand: hands[0].id });
  }

  #open(item, hand, title, place) {
    // Not by drawing again, which would lose the list's scroll position and the focus.
    this.#buttons.get(this.#current)?.setAttribute("aria-current", false);
    this.#buttons.get(item)?.setAttribute("aria-current", true);
    this.#current = item;
    writeAddress({ sample: item.slug ?? null });
    return this.onOpen(hand, title, place);
  }
}

// The replayer: which hand is open, from whose seat, at which step, and what REI is asked.

import "../../rei/panel.js";
import { Curl } from "../curl.js";
import { byId, fill, h, reportingTo } from "../dom.js";
import { tablist } from "../widgets.js";
import { goToAddress, readAddress, writeAddress } from "./address.js";
import { branchView, choiceView, stopOf } from "./branch.js";
import { drawFigures } from "./figures.js";
import { Library } from "./library.js";
import { drawMoves } from "./moves.js";
import { OnlineSwitch } from "./online.js";
import { RangePane } from "./ranges.js";
import { reportView } from "./report.js";
import { ReviewPage } from "./review/page.js";
import { drawTable, highlight } from "./table.js";
import { Transport } from "./transport.js";
import { locale, useLanguage, words } from "./words.js";

/** A seek is narrated once the cursor has rested this long, and the pointer has let go. */
const SETTLE_MS = 220;
// Time to read a line. It also keeps a playing hand well inside a token's rate limit.
const DWELL_MS = 1100;
const DWELL_MS_PER_CHARACTER = { en: 18, zh: 45 };
const RENEW_AT_MOST_EVERY_MS = 10_000;
const LOCALE_KEY = "agl.playground.locale";

export function startReplayer(session) {
  return new Replayer(session).start();
}

class Replayer {
  #panel = document.querySelector("rei-panel");
  /** `{hand, title, hero, tape}`, replaced whole when a tape arrives. */
  #open = null;
  #lastOpening = 0;
  #step = 0;
  /** `{request, answer}` while a what-if is on the table. */
  #branch = null;
  #report = null;
  #settling = 0;
  #isDragging = false;
  #renewedAt = 0;

  constructor(session) {
    const guarded = (this.guarded = (handler) => reportingTo(byId("replay-problem"), handler));
    this.session = session;
    this.curl = new Curl(byId("replayer"), session);
    this.transport = new Transport({ onSeek: (step) => this.#seek(step), onTick: () => this.#playOn() });
    this.library = new Library({
      guarded,
      session,
      upload: (files, options) => this.#upload(files, options),
      onOpen: (hand, title, { hero, step = 0 } = {}) =>
        this.#load({ hand, title, hero: hero ?? hand.heroChair ?? hand.players[0].chair }, step),
    });
    this.online = new OnlineSwitch({ session, guarded, panel: this.#panel, onChange: () => this.#askAgain() });
    this.ranges = new RangePane(session);
    this.review = new ReviewPage({ session, curl: this.curl, onOpen: (place) => this.#visit(place) });
    this.showPane = tablist(byId("panes"), (pane) => {
      byId("replay-problem").textContent = "";
      if (pane === "report") this.#translateReport();
      this.#showRanges();
    });
  }

  async start() {
    this.#connectPanel();
    this.#connectControls();
    this.showPane("hands");
    this.#speak(localStorage.getItem(LOCALE_KEY) ?? navigator.language);
    this.#turnPage();
    await this.library.start(readAddress());
  }

  get #isReviewing() {
    return byId("replayer").classList.contains("reviewing");
  }

  #visit(changes) {
    goToAddress(changes);
    this.#followAddress();
  }

  #followAddress() {
    const place = readAddress();
    this.#turnPage();
    const isOpen = place.hand === this.#open?.hand.id && place.step === this.#step && place.hero === `${this.#open.hero}`;
    if (this.#isReviewing) return;
    if (place.hand && !isOpen) this.guarded(() => this.library.openAt(place))();
    else this.#askAgain(); // the language may have changed meanwhile
  }

  #turnPage() {
    byId("replayer").classList.toggle("reviewing", readAddress().page === "review");
    if (!this.#isReviewing) return this.review.close();
    this.transport.pause();
    this.#panel.cancel();
    clearTimeout(this.#settling);
    return this.review.open();
  }

  get #tape() {
    return this.#branch?.answer.tape ?? this.#open.tape;
  }

  #connectPanel() {
    const [panel, session] = [this.#panel, this.session];
    panel.token = session.token;
    session.addEventListener("token", () => (panel.token = session.token));
    panel.addEventListener("rei-request", ({ detail }) => {
      this.curl.show(detail);
      const view = detail.body?.view ?? new URL(detail.url).searchParams.get("view");
      if (view !== "key") this.transport.pause();
    });
    panel.addEventListener("rei-narration", ({ detail }) => this.#heard(detail));
    panel.addEventListener("rei-error", (event) => {
      this.transport.pause();
      if (event.detail.status === 401) this.#renewToken();
      if (event.detail.status !== 400) return drawFigures();
      event.preventDefault(); // an illegal what-if belongs beside its form
      byId("replay-problem").textContent = event.detail.message;
    });
  }

  /** The panel asks again by itself once it has a new token. */
  #renewToken() {
    if (Date.now() - this.#renewedAt < RENEW_AT_MOST_EVERY_MS) return;
    this.#renewedAt = Date.now();
    this.guarded(() => this.session.renew())();
  }

  #connectControls() {
    for (const button of document.querySelectorAll(".locale button")) {
      button.onclick = () => {
        localStorage.setItem(LOCALE_KEY, button.value);
        this.#speak(button.value);
        if (this.#isReviewing) this.review.open();
        else this.#askAgain();
      };
    }
    byId("open-review").onclick = () => this.#visit({ page: "review" });
    byId("close-review").onclick = () => this.#visit({ page: null });
    addEventListener("popstate", () => this.#followAddress());
    byId("hero").onchange = this.guarded(({ target }) => this.#load({ ...this.#open, hero: target.value }, this.#step));
    const reveal = (pane) => {
      this.transport.pause();
      this.showPane(pane);
      byId("panes").parentElement.scrollIntoView({ block: "nearest" });
    };
    byId("open-branch").onclick = () => reveal("branch");
    byId("open-report").onclick = () => {
      reveal("report");
      this.#askForReport();
    };
    byId("seek").onpointerdown = () => (this.#isDragging = true);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.#isDragging = false));
  }

  #speak(language) {
    useLanguage(language, byId("replayer"));
    this.#panel.setAttribute("locale", locale);
    for (const button of document.querySelectorAll(".locale button")) button.setAttribute("aria-pressed", button.value === locale);
    this.library.draw();
    this.online.draw();
    this.ranges.draw();
    drawFigures();
    if (this.#open) this.#drawHand();
  }

  #upload(files, options) {
    if (this.#isReviewing && !options.example) this.#visit({ page: null });
    const body = new FormData();
    for (const [name, value] of Object.entries(options)) body.append(name, value);
    for (const file of files) body.append("file", file);
    return this.session.call({ path: "rei/hands", body }, this.curl);
  }

  async #load({ hand, title, hero }, step) {
    const opening = ++this.#lastOpening;
    this.transport.pause();
    const tape = await this.session.call({ path: `rei/hands/${hand.id}/tape`, query: { hero } }, this.curl);
    if (opening !== this.#lastOpening) return;
    this.#open = { hand, title, hero, tape };
    this.#branch = this.#report = null;
    this.#step = Math.min(step, tape.events.length - 1);
    this.#drawHand();
    if (!this.#isReviewing) this.#narrate();
  }

  #seek(step) {
    this.#step = step;
    this.#drawStep();
    this.#panel.cancel();
    clearTimeout(this.#settling);
    const settle = () => {
      this.#settling = setTimeout(() => (this.#isDragging ? settle() : this.#narrate()), SETTLE_MS);
    };
    settle();
  }

  /** Other players' prompts have nothing to show, so playing passes over them. */
  #playOn() {
    if (!this.#open) return this.transport.pause();
    const { events, heroChair } = this.#tape;
    const next = events.find(({ seq, type, chair }) => seq > this.#step && (type !== "actionPrompt" || chair === heroChair));
    this.#step = next?.seq ?? events.length - 1;
    this.#drawStep();
    this.#narrate();
  }

  #narrate() {
    clearTimeout(this.#settling);
    const { hand, hero } = this.#open;
    const { request, answer } = this.#branch ?? {};
    this.#showRanges();
    if (answer && this.#step >= answer.step) return this.#panel.branch(hand.id, { ...request, hero, at: this.#step });
    writeAddress({ hand: hand.id, hero, step: this.#step });
    return this.#panel.step(hand.id, this.#step, { hero });
  }

  #showRanges() {
    if (!this.#open || byId("range").hidden) return;
    const { hand, hero } = this.#open;
    const request = this.#branch
      ? { path: `rei/hands/${hand.id}/branches/ranges`, body: { ...this.#branch.request, hero, at: this.#step } }
      : { path: `rei/hands/${hand.id}/steps/${this.#step}/ranges`, query: { hero } };
    this.guarded(() => this.ranges.show(request))();
  }

  /** After a change of language or tier. */
  #askAgain() {
    if (!this.#open) return;
    if (this.#branch) this.#explore(this.#branch.request);
    else if (byId("report").hidden || !this.#translateReport()) this.#narrate();
  }

  /** Asks again for a report that is in another language. One that was free stays free. */
  #translateReport() {
    if (!this.#report || this.#report.locale === locale) return false;
    this.#askForReport(this.#report.tier === "lite" && { tier: "lite" });
    return true;
  }

  #heard(narration) {
    if (narration.decisions) {
      this.#report = narration;
      this.#drawReport();
    } else if (narration.tape && narration.id === this.#branch?.answer.id) {
      this.#branch.answer = narration;
      this.#drawBranch();
    }
    if (this.ranges.hasFailed) this.#showRanges(); // the server is answering again
    if (narration.facts?.villainRange) {
      this.ranges.choose(narration.facts.villainChair);
      if (byId("range").hidden) this.showPane("range");
    }
    highlight(byId("table"), narration.highlights);
    this.#drawFigures(narration);
    const isPending = narration.refinement?.status === "pending";
    const reading = DWELL_MS + narration.keyLine.length * DWELL_MS_PER_CHARACTER[locale];
    this.transport.continueIn(isPending ? 2 * reading : reading);
  }

  async #explore(request) {
    clearTimeout(this.#settling);
    byId("replay-problem").textContent = "";
    const answer = await this.#panel.branch(this.#open.hand.id, { ...request, hero: this.#open.hero });
    if (!answer) return;
    this.#branch = { request, answer };
    this.#step = stopOf(answer);
    this.#drawStep();
    this.#showRanges();
    highlight(byId("table"), answer.highlights);
  }

  /** A what-if's own facts are those from before it, so those of its last step are drawn. */
  #drawFigures(narration) {
    drawFigures(narration.tape ? narration.steps[stopOf(narration) - narration.step] : narration);
  }

  #leaveBranch() {
    const { step } = this.#branch.answer;
    this.#branch = null;
    this.#goTo(step);
  }

  #askForReport(options) {
    if (!this.#open) return;
    clearTimeout(this.#settling);
    this.#panel.report(this.#open.hand.id, { hero: this.#open.hero, ...options });
  }

  #goTo(step) {
    this.transport.pause();
    this.#seek(step);
    byId("table").scrollIntoView({ block: "nearest" });
  }

  #drawHand() {
    const { hand, title, hero } = this.#open;
    byId("hand-title").textContent = title();
    const seats = hand.players.map(({ chair, name }) => h("option", { value: chair }, name));
    fill(byId("hero"), seats, h("option", { value: "none" }, words.spectator)).value = hero;
    this.#drawStep();
    this.#drawReport();
  }

  #drawStep() {
    byId("table").classList.toggle("in-branch", this.#branch !== null);
    drawTable(byId("table"), this.#tape, this.#step);
    this.transport.draw(this.#tape, this.#step);
    drawMoves(byId("moves"), this.#tape, this.#step, (step) => this.#goTo(step));
    this.#drawBranch();
  }

  #drawBranch() {
    const onChoose = (request) => this.#explore(request);
    const view = this.#branch
      ? branchView(this.#branch, { onChoose, onLeave: () => this.#leaveBranch() })
      : choiceView(this.#tape, this.#step, onChoose);
    fill(byId("branch"), view);
  }

  #drawReport() {
    const onSeek = (step) => {
      this.#branch = null;
      this.#goTo(step);
    };
    fill(byId("report"), reportView(this.#report, { onSeek, onAsk: () => this.#askForReport() }));
  }
}

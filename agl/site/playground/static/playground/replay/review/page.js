// The player's review: asks for it, and again for as long as hands are being analysed.

import { pause } from "../../../agl/client/http.js";
import { byId, fill, h, reportingTo } from "../../dom.js";
import { badge, signed, toneOf } from "../../widgets.js";
import { readAddress, writeAddress } from "../address.js";
import { blinds, locale, netOf, words } from "../words.js";
import { drawGraph } from "./graph.js";
import { leaksView } from "./leaks.js";
import { statisticsTable } from "./statistics.js";

const POLL_MS = 1500;
/** A larger review takes longer to sum, so it is asked for less often. */
const POLL_MS_PER_HAND = 0.3;
const RETRY_MS = 5000;

export class ReviewPage {
  #review = null;
  #asking = new AbortController();
  /** The leaks that are unfolded, so that they stay so when the page is drawn again. */
  #unfolded = new Set();

  /** `onOpen({hand, hero, step})` shows a hand in the replayer. */
  constructor({ session, curl, onOpen }) {
    Object.assign(this, { session, curl, onOpen });
    for (const name of ["from", "to"]) {
      const input = byId(`review-${name}`);
      input.value = readAddress()[name] ?? "";
      input.onchange = () => {
        writeAddress({ [name]: input.value || null });
        this.open();
      };
    }
    new ResizeObserver(() => this.#drawGraph()).observe(byId("review-graph"));
  }

  async open() {
    this.close();
    const { signal } = (this.#asking = new AbortController());
    let delay;
    const ask = reportingTo(byId("review-problem"), async () => {
      try {
        await this.#ask(signal);
        const { status, total } = this.#review?.analysis ?? {};
        delay = status === "pending" ? POLL_MS + total * POLL_MS_PER_HAND : 0;
      } catch (error) {
        if (signal.aborted) return;
        delay = error.isLost ? RETRY_MS : (error.retryAfter ?? 0) * 1000;
        throw error;
      }
    });
    do {
      await ask();
      await pause(delay, signal);
    } while (delay && !signal.aborted);
  }

  close() {
    this.#asking.abort();
  }

  async #ask(signal) {
    const [from, to] = [byId("review-from").value, byId("review-to").value];
    const request = { path: this.session.about("rei", "review"), query: { from: from || null, to: to || null, locale, waitMs: 0 } };
    const review = await this.session.call(request, this.curl);
    if (signal.aborted) return;
    this.#review = review;
    this.#draw(Boolean(from || to));
  }

  #draw(hasPeriod) {
    const { analysis, results, statistics, positions, leaks, opponents, decisions, questionable } = this.#review;
    const say = words.review;
    const isPending = analysis.status === "pending";
    fill(
      byId("review-status"),
      isPending && h("label", say.analysing(analysis), h("progress", { value: analysis.analysed, max: analysis.total })),
      analysis.skipped > 0 && h("p.stop", say.skipped(analysis.skipped)),
      analysis.total === 0 && h("p.stop", hasPeriod ? say.noneInPeriod : say.none),
    );
    byId("review-body").hidden = statistics.hands === 0;

    const figure = (label, value, tone) => h("div", h("dt", label), h("dd", h("b", { "data-tone": tone }, value)));
    fill(
      byId("review-figures"),
      figure(words.hands, statistics.hands.toLocaleString("en")),
      figure(say.net, blinds(results.netBb), toneOf(results.netBb)),
      figure("bb/100", results.bbPer100 === null ? "–" : signed(Number(results.bbPer100.toFixed(1)))),
      figure(say.questionable, `${questionable.toLocaleString("en")} / ${decisions.toLocaleString("en")}`),
    );
    const total = ({ currency, tournament, net }) => badge(`${netOf(net)} ${currency ?? (tournament ? say.tournamentChips : say.chips)}`, toneOf(net));
    fill(byId("review-totals"), results.totals.map(total));
    this.#drawGraph();

    const noLeaks = h("p.hint", isPending ? say.leaksToCome : say.noLeaks);
    fill(byId("review-leaks"), leaks.length ? leaksView(leaks, this.#unfolded, this.onOpen) : noLeaks);
    const seats = [...positions.map((row) => [row.position, row]), [say.all, statistics]];
    fill(byId("review-positions"), statisticsTable(say.position, seats));
    const regulars = opponents.map((row) => [row.name, row]);
    fill(byId("review-opponents"), regulars.length ? statisticsTable(say.name, regulars) : h("p.hint", say.noOpponents));
  }

  #drawGraph() {
    if (this.#review) drawGraph(byId("review-graph"), this.#review.results.graph);
  }
}

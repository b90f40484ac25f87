// <rei-panel>: REI's bottom panel, for any page that holds a player token. See docs/panel.md.

import { HttpClient, pause } from "../agl/client/http.js";
import { mustReplace } from "./panel/staleness.js";
import { View } from "./panel/view.js";
import { Voice } from "./panel/voice.js";
import { languageOf } from "./panel/words.js";

const POLL_WAIT_MS = 2000;
const POLL_BACK_OFF_MS = 250;
const MAX_POLLS = 20;
// A live line that takes longer is out of date, and so is the one that it would replace.
const LIVE_TIMEOUT_MS = 10_000;
const RECONNECT_MS = [1000, 2000, 4000, 8000, 15_000];

class ReiPanel extends HTMLElement {
  static observedAttributes = ["locale", "token"];

  #view = new View(this.attachShadow({ mode: "open" }), {
    onChip: (view) => this.ask(view),
    onVoice: (isOn) => this.#voice.switchTo(isOn, this.#narration),
  });
  #voice = new Voice();
  #token = null;
  #narration = null;
  /** Makes the request for a view of the spot on display, which is what the chips ask about. */
  #spot = null;
  #keyNarration = null;
  /** Requests are numbered, so that a late answer can be told from a newer one. */
  #lastSent = 0;
  #lastShown = 0;
  #inFlight = new AbortController();
  /** The newest live answer that was not shown: `{narration, number}`. */
  #passedOver = null;
  /** The last request, if its token was refused. */
  #refused = null;
  /** The server's latest word on the balance, and the answers that have already given theirs. */
  #balance = null;
  #counted = new WeakSet();

  connectedCallback() {
    // A page may have set the token before this module was loaded.
    if (Object.hasOwn(this, "token")) {
      const { token } = this;
      delete this.token;
      this.token = token;
    }
    this.#view.setLanguage(this.#locale ?? "en");
  }

  disconnectedCallback() {
    this.cancel();
  }

  attributeChangedCallback(name) {
    if (name === "token") this.#resend();
    else this.#view.setLanguage(this.#locale ?? "en");
  }

  get token() {
    return this.#token ?? this.getAttribute("token");
  }

  set token(token) {
    this.#token = token;
    this.#resend();
  }

  /** The narration on display, or null. */
  get narration() {
    return this.#narration;
  }

  /** Narrate a live table. A throttled answer is never spoken. */
  narrate(context) {
    this.#spot = (view) => ({ path: "narrate", body: { ...this.#options, ...context, view }, timeoutMs: LIVE_TIMEOUT_MS });
    this.#view.offerChips(true);
    // Nothing is cancelled: if this line is throttled, the one before it is still wanted.
    return this.#tell(this.#spot("key"), { waitsOutLimit: false });
  }

  /** Narrate one step of a stored hand. `hero` is a chair, or "none" for a spectator. */
  step(handId, step, { hero } = {}) {
    const path = `hands/${handId}/steps/${step}`;
    this.#turnTo((view) => ({ path, query: { ...this.#options, hero, view } }));
    return this.#tell(this.#spot("key"));
  }

  /** Explore a what-if: `{step, action, actions?, deal?, hero?}`. With `at`, narrate that step of it. */
  branch(handId, request) {
    this.#turnTo((view) => {
      const isWhole = view === "key" && request.at === undefined;
      return { path: `hands/${handId}/branches${isWhole ? "" : "/steps"}`, body: { ...this.#options, ...request, view } };
    });
    return this.#tell(this.#spot("key"));
  }

  report(handId, options = {}) {
    this.#turnTo(null);
    return this.#tell({ path: `hands/${handId}/report`, body: { ...this.#options, ...options } });
  }

  /** What a chip does: "why", "next", "risk" or "villain", or "key" to go back. */
  async ask(view) {
    if (!this.#spot) return null;
    this.cancel();
    if (view !== "key" || !this.#keyNarration) return this.#tell(this.#spot(view));
    // Asking again would use up a live hand's lines, or be throttled.
    this.#follow(this.#keyNarration, ++this.#lastSent);
    return this.#narration;
  }

  /** Display a narration that the page, or the game's server, fetched by itself. */
  show(narration) {
    this.#turnTo(null);
    this.#follow(narration, ++this.#lastSent);
  }

  /** Drop every answer that is still on its way. */
  cancel() {
    this.#inFlight.abort();
    this.#inFlight = new AbortController();
    this.#refused = null;
    this.#voice.stop();
    this.#view.setBusy(false);
  }

  /** Go back to standing by. */
  clear() {
    this.#turnTo(null);
    this.#narration = null;
    this.#view.standBy();
  }

  /** With none, the server uses the player's stored language. */
  get #locale() {
    const tag = this.getAttribute("locale") || document.documentElement.lang;
    return tag ? languageOf(tag) : undefined;
  }

  get #options() {
    const isPublic = this.hasAttribute("public") || undefined;
    const tier = this.getAttribute("tier") || "lite";
    // Collecting is what charges, so it waits until the line is sure to be shown.
    return { locale: this.#locale, tier, public: isPublic, collect: tier === "online" ? false : undefined };
  }

  get #client() {
    const origin = this.getAttribute("api") || new URL(import.meta.url).origin;
    return new HttpClient(`${origin.replace(/\/$/, "")}/api/v1/rei/`, this.token);
  }

  #turnTo(spot) {
    this.cancel();
    this.#spot = spot;
    this.#keyNarration = this.#passedOver = null;
    this.#view.offerChips(spot !== null);
  }

  /** Resolves to the first answer, or to null if it failed or a newer one overtook it. */
  async #tell(request, { waitsOutLimit = true, attempt = 0 } = {}) {
    const number = ++this.#lastSent;
    const { signal } = this.#inFlight;
    const client = this.#client;
    const isWanted = () => !signal.aborted && number === this.#lastSent;
    this.#refused = null;
    this.#emit("rei-request", client.describe(request));
    this.#view.setBusy(true);
    try {
      const narration = await client.send(request, signal);
      if (signal.aborted || number < this.#lastShown) return null;
      this.#follow(narration, number);
      return narration;
    } catch (error) {
      if (!isWanted()) return null;
      if (error.status === 401) this.#refused = { request, token: client.token };
      this.#fail(error);
      if (error.isLost) {
        const delay = RECONNECT_MS[attempt] ?? RECONNECT_MS.at(-1);
        pause(delay, signal).then(() => isWanted() && this.#tell(request, { waitsOutLimit, attempt: attempt + 1 }));
        return null;
      }
      this.#resend(); // the token may have changed while the request was out
      if (!(waitsOutLimit && error.retryAfter)) return null;
      await pause(error.retryAfter * 1000, signal);
      return isWanted() ? await this.#tell(request, { waitsOutLimit: false }) : null;
    } finally {
      if (number === this.#lastSent) this.#view.setBusy(false);
    }
  }

  #resend() {
    if (this.#refused && this.#refused.token !== this.token) this.#tell(this.#refused.request);
  }

  #follow(narration, number) {
    if (narration.speak === false && !mustReplace(this.#narration, narration)) {
      if (number > (this.#passedOver?.number ?? 0)) this.#passedOver = { narration, number };
      return;
    }
    // Answers can arrive out of order, so this one may be out of date already.
    const later = this.#passedOver;
    if (later?.number > number && mustReplace(narration, later.narration)) ({ narration, number } = later);
    const { signal } = this.#inFlight;
    this.#present(narration, number);
    if (isPending(narration)) this.#awaitOnline(narration, number, signal);
  }

  /** Waits without collecting, so that nobody pays for a line after the viewer has moved on. */
  async #awaitOnline(lite, number, signal) {
    const isWanted = () => !signal.aborted && number === this.#lastShown;
    const poll = (query) => this.#client.send({ path: `narrations/${lite.id}`, query }, signal).catch(() => null);
    let latest = lite;
    for (let polls = 0; isPending(latest) && !latest.ready && polls < MAX_POLLS; polls++) {
      await pause(polls * POLL_BACK_OFF_MS, signal);
      latest = isWanted() && (await poll({ waitMs: POLL_WAIT_MS, collect: false }));
    }
    if (latest?.ready && isWanted()) latest = await poll({});
    if (number !== this.#lastShown) return;
    if (isWanted() && latest && !isPending(latest)) {
      this.#present({ ...lite, ...latest }, number);
    } else {
      this.#view.setPending(false); // the Lite line stands
    }
  }

  #present(narration, number) {
    const isSameAnswer = number === this.#lastShown;
    this.#lastShown = number;
    this.#narration = narration;
    if (narration.view === "key") this.#keyNarration = narration;
    this.#updateBalance(narration);
    this.#view.show(narration, { canSpeak: this.#voice.canSay(narration), isSameAnswer });
    this.#view.setPending(isPending(narration));
    // One line is spoken for each request: the last.
    if (!isPending(narration) && narration.speak !== false) this.#voice.say(narration);
    this.#emit("rei-narration", narration);
  }

  /** An answer that is shown again would otherwise bring back the balance of its first showing. */
  #updateBalance({ credits }) {
    if (!credits) return;
    if (!this.#counted.has(credits)) this.#balance = credits.balance;
    this.#counted.add(credits);
    credits.balance = this.#balance;
  }

  #fail(error) {
    const { status, code, attr, message, retryAfter } = error;
    if (this.#emit("rei-error", { status, code, attr, message, retryAfter })) {
      this.#lastShown = this.#lastSent;
      this.#narration = null;
      this.#view.showFailure(error);
    }
  }

  /** False if a listener called preventDefault. */
  #emit(type, detail) {
    const options = { detail, bubbles: true, composed: true, cancelable: true };
    return this.dispatchEvent(new CustomEvent(type, options));
  }
}

function isPending(narration) {
  return narration?.refinement?.status === "pending";
}

if (!customElements.get("rei-panel")) customElements.define("rei-panel", ReiPanel);

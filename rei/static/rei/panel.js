// <rei-panel>: REI's bottom panel, for any page that holds a player token. See docs/panel.md.

import { Client, pause } from "./panel/client.js";
import { View } from "./panel/view.js";
import { Voice } from "./panel/voice.js";
import { languageOf } from "./panel/words.js";

// Delivery is what charges, and the server cannot see that a viewer has moved on: polls are short.
const POLL_WAIT_MS = 1000;
const POLL_BACK_OFF_MS = 250;
const MAX_POLLS = 25;

class ReiPanel extends HTMLElement {
  static observedAttributes = ["locale"];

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

  attributeChangedCallback() {
    this.#view.setLanguage(this.#locale ?? "en");
  }

  get token() {
    return this.#token ?? this.getAttribute("token");
  }

  set token(token) {
    this.#token = token;
  }

  /** The narration on display, or null. */
  get narration() {
    return this.#narration;
  }

  /** Narrate a live table. A throttled answer is never spoken. */
  narrate(context) {
    this.#spot = (view) => ({ path: "narrate", body: { ...this.#options, ...context, view } });
    this.#view.offerChips(true);
    // Nothing is cancelled: if this line is throttled, the one before it is still wanted.
    return this.#tell(this.#spot("key"), { retries: false });
  }

  /** Narrate one step of a stored hand. `hero` is a chair, or "none" for a spectator. */
  step(handId, step, { hero } = {}) {
    const path = `hands/${handId}/steps/${step}`;
    this.#turnTo((view) => ({ path, query: { ...this.#options, hero, view } }));
    return this.#tell(this.#spot("key"));
  }

  /** Explore a what-if: `{step, action, actions?, hero?}`. */
  branch(handId, request) {
    this.#turnTo(null);
    return this.#tell({ path: `hands/${handId}/branches`, body: { ...this.#options, ...request } });
  }

  report(handId, { hero } = {}) {
    this.#turnTo(null);
    return this.#tell({ path: `hands/${handId}/report`, body: { ...this.#options, hero } });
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
    return { locale: this.#locale, tier: this.getAttribute("tier") || "lite", public: isPublic };
  }

  get #client() {
    const origin = this.getAttribute("api") || new URL(import.meta.url).origin;
    return new Client(`${origin.replace(/\/$/, "")}/api/v1/rei/`, this.token);
  }

  #turnTo(spot) {
    this.cancel();
    this.#spot = spot;
    this.#keyNarration = null;
    this.#view.offerChips(spot !== null);
  }

  /** Resolves to the first answer, or to null if it failed or a newer one overtook it. */
  async #tell(request, { retries = true } = {}) {
    const number = ++this.#lastSent;
    const { signal } = this.#inFlight;
    const client = this.#client;
    this.#emit("rei-request", client.describe(request));
    this.#view.setBusy(true);
    try {
      const narration = await client.send(request, signal);
      if (signal.aborted || number < this.#lastShown) return null;
      this.#follow(narration, number);
      return narration;
    } catch (error) {
      if (signal.aborted || number < this.#lastSent) return null;
      this.#fail(error);
      if (!(retries && error.retryAfter)) return null;
      await pause(error.retryAfter * 1000, signal);
      const isWanted = !signal.aborted && number === this.#lastSent;
      return isWanted ? await this.#tell(request, { retries: false }) : null;
    } finally {
      if (number === this.#lastSent) this.#view.setBusy(false);
    }
  }

  #follow(narration, number) {
    // A throttled decision is still shown, since the line before it would give a stale price.
    if (narration.speak === false && narration.moment !== "decision") return;
    const { signal } = this.#inFlight;
    this.#present(narration, number);
    if (isPending(narration)) this.#awaitOnline(narration, number, signal);
  }

  /** Polling ends once another line is up, so nobody pays for a line that is never shown. */
  async #awaitOnline(lite, number, signal) {
    const isWanted = () => !signal.aborted && number === this.#lastShown;
    const request = { path: `narrations/${lite.id}`, query: { waitMs: POLL_WAIT_MS } };
    let latest = lite;
    for (let polls = 0; isPending(latest) && polls < MAX_POLLS; polls++) {
      await pause(polls * POLL_BACK_OFF_MS, signal);
      if (!isWanted()) break;
      latest = await this.#client.send(request, signal).catch(() => null);
      if (!latest) break; // the Lite line stands
    }
    if (number !== this.#lastShown) return;
    if (isWanted() && latest && !isPending(latest)) {
      this.#present({ ...lite, ...latest }, number);
    } else {
      this.#view.setPending(false);
    }
  }

  #present(narration, number) {
    const isSameAnswer = number === this.#lastShown;
    this.#lastShown = number;
    this.#narration = narration;
    if (narration.view === "key") this.#keyNarration = narration;
    this.#view.show(narration, { canSpeak: this.#voice.canSay(narration), isSameAnswer });
    this.#view.setPending(isPending(narration));
    // One line is spoken for each request: the last.
    if (!isPending(narration) && narration.speak !== false) this.#voice.say(narration);
    this.#emit("rei-narration", narration);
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
  return narration.refinement?.status === "pending";
}

if (!customElements.get("rei-panel")) customElements.define("rei-panel", ReiPanel);

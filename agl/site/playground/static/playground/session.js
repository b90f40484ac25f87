// The playground player's token, and the calls made with it.

import { HttpClient } from "../agl/client/http.js";

const RENEW_AT = 0.5; // of the token's life
const CHECK_EVERY_MS = 60_000;

export class Session extends EventTarget {
  #renewAfter = 0;

  static async open() {
    const session = new Session();
    await session.renew();
    // By the clock, since timers stand still while a laptop sleeps.
    const check = () => session.#renewIfDue().catch(() => {});
    setInterval(check, CHECK_EVERY_MS);
    addEventListener("focus", check);
    return session;
  }

  /** Calls the public API. With `curl`, the request is shown there as well. */
  async call(request, curl) {
    await this.#renewIfDue();
    const client = new HttpClient("/api/v1/", this.token);
    curl?.show(client.describe(request));
    return client.send(request);
  }

  /** The path of a route about this player, such as `("emotion", "mood")`. */
  about(app, route) {
    return `${app}/players/${encodeURIComponent(this.playerId)}/${route}`;
  }

  /** Posts to one of the playground's own staff views. */
  async asStaff(action, fields = {}) {
    const { game, csrf } = document.body.dataset;
    const response = await fetch(`${game}/${action}`, {
      method: "POST",
      headers: { "X-CSRFToken": csrf },
      body: new URLSearchParams(fields),
    }).catch(() => {
      throw new Error("The server did not answer.");
    });
    if (response.ok && !response.redirected) return response.json();
    const answer = await response.json().catch(() => null);
    throw new Error(answer?.detail ?? "The server refused that. Reload the page to sign in again.");
  }

  async #renewIfDue() {
    if (Date.now() > this.#renewAfter) await this.renew();
  }

  async renew() {
    Object.assign(this, await this.asStaff("session"));
    this.#renewAfter = Date.now() + this.expiresIn * 1000 * RENEW_AT;
    this.dispatchEvent(new Event("token"));
  }
}

// The token, and the choice between the socket and HTTP.

import { ApiError, HttpClient } from "./http.js";
import { Socket } from "./socket.js";

const SOCKET_RETRY_MS = 30_000;
const SOCKET_PATIENCE_MS = 2000;
const PATHS = {
  "emotion.analyze": "emotion/analyze",
  "companion.message": "companion/messages",
  "companion.event": "companion/events",
  "rei.narrate": "rei/narrate",
};

export class Connection {
  #options;
  #base;
  #signal;
  #token;
  #renewing = null;
  #socket = null;
  #isConnecting = false;
  #connectAfter = 0;

  constructor(options, signal) {
    this.#options = options;
    this.#base = `${options.url.replace(/\/+$/, "")}/api/v1/`;
    this.#token = options.token;
    this.#signal = signal;
    signal.addEventListener("abort", () => this.#socket?.close());
    /** Settles when the first try for a socket has, so that the first request can use it. */
    this.started = new Promise((resolve) => {
      const timer = setTimeout(resolve, SOCKET_PATIENCE_MS);
      this.#connect().then(() => resolve(clearTimeout(timer)));
    });
  }

  get hasSocket() {
    return Boolean(this.#socket?.isOpen);
  }

  /** Resolves to `{answer, pushed?}`. */
  async perform(op, body) {
    if (this.hasSocket && PATHS[op]) {
      return this.#socket.send(op, body).catch((error) => {
        if (error.status !== 401) throw error;
        this.#socket.close();
        throw new ApiError(0); // the next try is over HTTP, which renews the token
      });
    }
    return { answer: await this.request({ path: PATHS[op] ?? op, body }) };
  }

  async request(request) {
    const token = this.#token ?? (await this.#renew());
    try {
      return await this.#send(request, token);
    } catch (error) {
      if (error.status !== 401 || !this.#options.getToken) throw error;
      return this.#send(request, token === this.#token ? await this.#renew() : this.#token);
    }
  }

  async #send(request, token) {
    const { timeoutMs } = this.#options;
    try {
      const answer = await new HttpClient(this.#base, token).send({ timeoutMs, ...request }, this.#signal);
      this.#connect();
      return answer;
    } catch (error) {
      // The socket failed for the same reason, so it is worth a try as soon as HTTP works.
      if (error.isLost || error.status === 401) this.#connectAfter = 0;
      throw error;
    }
  }

  #renew() {
    const { getToken, timeoutMs } = this.#options;
    let timer;
    this.#renewing ??= new Promise((resolve, reject) => {
      timer = setTimeout(reject, timeoutMs, new Error("it took too long"));
      Promise.resolve().then(getToken).then(resolve, reject);
    })
      .then(
        (token) => (this.#token = token),
        (error) => Promise.reject(new ApiError(0, { code: "no_token", detail: `getToken failed: ${error}` })),
      )
      .finally(() => {
        clearTimeout(timer);
        this.#renewing = null;
      });
    return this.#renewing;
  }

  async #connect() {
    const { WebSocket, timeoutMs } = this.#options;
    if (!WebSocket || this.hasSocket || this.#isConnecting || Date.now() < this.#connectAfter) return;
    this.#isConnecting = true;
    this.#connectAfter = Date.now() + SOCKET_RETRY_MS;
    try {
      const token = this.#token ?? (await this.#renew());
      if (this.#signal.aborted) return;
      const url = new URL(`${this.#base}stream`, globalThis.location?.href).href.replace(/^http/, "ws");
      this.#socket = new Socket(WebSocket, url, timeoutMs);
      await this.#socket.signIn(token);
    } catch {
      this.#socket?.close(); // HTTP serves until the next try
    } finally {
      this.#isConnecting = false;
    }
  }
}

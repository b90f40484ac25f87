// Requests that are safe to send again wait here, in order, until they are answered.

import { ApiError, pause } from "./http.js";

const MAX_IN_FLIGHT = 32;
const FIRST_BACK_OFF_MS = 250;
const LONGEST_BACK_OFF_MS = 10_000;
const RETRIED_STATUSES = [0, 408, 429, 502, 503, 504];
const CHAT = "companion.message";

export class Outbox {
  #connection;
  #limit;
  #signal;
  #items = new Set();
  #pauses = 0;
  #failures = 0;

  constructor(connection, limit, signal) {
    this.#connection = connection;
    this.#limit = limit;
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      for (const item of this.#items) item.reject(signal.reason);
      this.#items.clear();
    });
    this.#pauseFor(connection.started);
  }

  get size() {
    return this.#items.size;
  }

  async add(op, body) {
    this.#signal.throwIfAborted();
    if (this.size >= this.#limit) {
      throw new ApiError(0, { code: "queue_full", detail: `${this.#limit} requests are already waiting.` });
    }
    const item = { op, body, sentBy: null };
    item.done = new Promise((resolve, reject) => Object.assign(item, { resolve, reject }));
    this.#items.add(item);
    this.#sendReady();
    return item.done;
  }

  async flush() {
    await Promise.allSettled([...this.#items].map((item) => item.done));
  }

  #sendReady() {
    if (this.#pauses) return;
    const transport = this.#connection.hasSocket && "socket";
    const inFlight = [];
    for (const item of this.#items) {
      if (!item.sentBy) {
        const sentBy = (!item.op.includes("/") && transport) || "http";
        if (inFlight.length >= MAX_IN_FLIGHT || inFlight.some((each) => holdsUp(each, item, sentBy))) return;
        item.sentBy = sentBy;
        this.#send(item);
      }
      inFlight.push(item);
    }
  }

  async #send(item) {
    try {
      item.resolve(await this.#connection.perform(item.op, item.body));
      this.#failures = 0;
    } catch (error) {
      if (RETRIED_STATUSES.includes(error.status)) return this.#sendLater(item, error.retryAfter);
      item.reject(error);
    }
    this.#items.delete(item);
    this.#sendReady();
  }

  #sendLater(item, retryAfter) {
    item.sentBy = null;
    if (this.#pauses && !retryAfter) return; // others failed with it
    const backOff = Math.min(FIRST_BACK_OFF_MS * 2 ** this.#failures++, LONGEST_BACK_OFF_MS);
    // Random, so that a restarted server does not get all its players back at one moment.
    this.#pauseFor(pause(retryAfter ? retryAfter * 1000 : backOff * (0.5 + Math.random()), this.#signal));
  }

  async #pauseFor(promise) {
    this.#pauses++;
    await promise;
    this.#pauses--;
    this.#sendReady();
  }
}

/** Only the socket keeps requests in order. Chat may wait seconds for the model, so the rest pass it. */
function holdsUp(earlier, item, sentBy) {
  if (earlier.sentBy === "socket" && sentBy === "socket") return false;
  return earlier.op !== CHAT || item.op === CHAT;
}

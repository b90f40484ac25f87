// One WebSocket. Once it closes, all that waits on it fails as a lost request does.

import { ApiError } from "./http.js";

const PUSH_TIMEOUT_MS = 60_000;

export const isPending = (answer) => [answer, answer.event].some((part) => part?.refinement?.status === "pending");

export class Socket {
  #socket;
  #timeoutMs;
  #lastId = 0;
  #waiting = new Map();
  isOpen = false;

  constructor(WebSocket, url, timeoutMs) {
    this.#timeoutMs = timeoutMs;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = this.#socket.onerror = () => this.close();
  }

  async signIn(token) {
    this.#socket.onopen = () => this.#write("hello", "hello", { token });
    await this.#expect("hello", this.#timeoutMs, () => this.close());
    this.isOpen = true;
  }

  /** Resolves to `{answer, pushed}`. `pushed` gives the model's late answer, or null if none came. */
  send(op, body) {
    const id = ++this.#lastId;
    this.#write(id, op, body);
    // Silence means a dead connection, which the system may not notice for minutes.
    return this.#expect(id, this.#timeoutMs, () => this.close());
  }

  close() {
    this.isOpen = false;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.onerror = () => {};
    this.#socket.close();
    for (const id of this.#waiting.keys()) this.#take(id).reject(new ApiError(0));
  }

  #write(id, op, body) {
    this.#socket.send(JSON.stringify({ id, op, body }));
  }

  #expect(id, milliseconds, onTimeout) {
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject, timer: setTimeout(onTimeout, milliseconds) });
    });
  }

  #take(id) {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    clearTimeout(waiter?.timer);
    return waiter;
  }

  #receive({ id, push, status, body, retry_after: retryAfter }) {
    const waiter = this.#take(id);
    if (!waiter) return;
    if (push) return waiter.resolve(body);
    if (status !== 200) return waiter.reject(new ApiError(status, body.errors?.[0], retryAfter));
    const giveUp = () => this.#take(id).resolve(null);
    const pushed = isPending(body) && this.#expect(id, PUSH_TIMEOUT_MS, giveUp).catch(() => null);
    waiter.resolve({ answer: body, pushed });
  }
}

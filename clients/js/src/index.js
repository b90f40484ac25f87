import { Connection } from "./connection.js";
import { ApiError, pause } from "./http.js";
import { Outbox } from "./outbox.js";
import { isPending } from "./socket.js";

export { ApiError };

const POLL_WAIT_MS = 5000;
const POLL_PAUSE_MS = 1000;
const MAX_POLLS = 12;

export class Agl {
  #closing = new AbortController();
  #connection;
  #outbox;
  #polling = Promise.resolve();

  constructor({ maxQueued = 1000, timeoutMs = 20_000, WebSocket = globalThis.WebSocket, ...options }) {
    if (!options.url) throw new TypeError("Give the server's url.");
    if (!(options.token || options.getToken)) throw new TypeError("Give a token, or getToken.");
    this.#connection = new Connection({ ...options, timeoutMs, WebSocket }, this.#closing.signal);
    this.#outbox = new Outbox(this.#connection, maxQueued, this.#closing.signal);
  }

  get queued() {
    return this.#outbox.size;
  }

  get transport() {
    return this.#connection.hasSocket ? "socket" : "http";
  }

  event(event, onRefined) {
    return this.#queue("emotion.analyze", event, { event_id: newId(), timestamp: Date.now() }, onRefined);
  }

  react(event, onRefined) {
    return this.#queue("companion.event", event, { event_id: newId(), timestamp: Date.now() }, onRefined);
  }

  chat(message, onRefined) {
    return this.#queue("companion.message", message, { message_id: newId() }, onRefined);
  }

  affection(playerId, { character } = {}) {
    return this.request({ path: affectionPath(playerId), query: { character } });
  }

  changeAffection(playerId, change) {
    return this.#queue(affectionPath(playerId), change, { reference: newId() });
  }

  /** Never queued, since a late line would describe a table that has moved on. */
  async narrate(context, onRefined) {
    const result = await this.#connection.perform("rei.narrate", context).catch(async (error) => {
      if (error.status !== 0) throw error;
      return { answer: await this.request({ path: "rei/narrate", body: context }) };
    });
    const poll = { path: `rei/narrations/${result.answer.id}`, query: { waitMs: POLL_WAIT_MS } };
    if (onRefined) this.#follow(result, () => this.request(poll), onRefined);
    return result.answer;
  }

  request(request) {
    return this.#connection.request(request);
  }

  flush() {
    return this.#outbox.flush();
  }

  close() {
    this.#closing.abort(new ApiError(0, { code: "closed", detail: "The client was closed." }));
  }

  async #queue(op, given, defaults, onRefined) {
    const body = withDefaults(given, defaults);
    const result = await this.#outbox.add(op, body);
    // Sent again under its id, a request gives its answer as it stands now.
    const poll = async () => (await this.#connection.perform(op, { ...body, wait_ms: POLL_WAIT_MS })).answer;
    if (onRefined) this.#follow(result, poll, onRefined);
    return result.answer;
  }

  async #follow({ answer, pushed }, poll, onRefined) {
    if (!isPending(answer)) return;
    // One poll at a time, or they would use up the player's requests for the minute.
    const late = (await pushed) || (await (this.#polling = this.#polling.then(() => this.#poll(poll))));
    if (late) onRefined(late);
  }

  async #poll(poll) {
    const { signal } = this.#closing;
    for (let polls = 1; polls <= MAX_POLLS && !signal.aborted; polls++) {
      try {
        const answer = await poll();
        if (!isPending(answer)) return answer;
        await pause(POLL_PAUSE_MS, signal);
      } catch (error) {
        if (!(error.isLost || error.retryAfter)) break;
        await pause(error.retryAfter * 1000 || polls * POLL_PAUSE_MS, signal);
      }
    }
    return null;
  }
}

const affectionPath = (playerId) => `companion/players/${encodeURIComponent(playerId)}/affection`;

// Not randomUUID, which pages served over plain HTTP lack.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");

/** A copy in snake_case, so that `eventId` counts as given and later changes to the object are not sent. */
function withDefaults(given, defaults) {
  const body = { ...defaults };
  for (const [name, value] of Object.entries(JSON.parse(JSON.stringify(given)))) {
    if (value !== null && value !== "") body[name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase()] = value;
  }
  return body;
}

import type { paths } from "./build/schema.js";

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Post<Path extends keyof paths> = NonNullable<paths[Path]["post"]>;
type Request<Path extends keyof paths> = Post<Path> extends { requestBody?: infer Body } ? Json<Body> : never;
type Answer<Operation> = Operation extends { responses: { 200: infer Response } } ? Json<Response> : never;
type AffectionPath = "/api/v1/companion/players/{player_id}/affection";

export type GameEvent = Request<"/api/v1/emotion/analyze">;
export type EventAnswer = Answer<Post<"/api/v1/emotion/analyze">>;
export type CompanionEvent = Request<"/api/v1/companion/events">;
export type ReactionAnswer = Answer<Post<"/api/v1/companion/events">>;
export type Message = Request<"/api/v1/companion/messages">;
export type MessageAnswer = Answer<Post<"/api/v1/companion/messages">>;
export type Affection = Answer<paths[AffectionPath]["get"]>;
export type AffectionChange = Omit<Request<AffectionPath>, "reference"> & { reference?: string };
export type ChangedAffection = Answer<Post<AffectionPath>>;
export type TableContext = Request<"/api/v1/rei/narrate">;
export type Narration = Answer<Post<"/api/v1/rei/narrate">>;
export type { components, paths } from "./build/schema.js";

/** Called once with the final answer, if the first one's `refinement` was pending. */
export type OnRefined<T> = (answer: T) => void;

export interface Options {
  /** The server, such as "https://agl.example.com". */
  url: string;
  /** A player token, or on your own server a server key. */
  token?: string;
  /** Fetches a player token from your server: at first if there is no `token`, and whenever one is refused. */
  getToken?: () => string | Promise<string>;
  /** Requests that may wait for an answer. Past it, a new one fails with `queue_full`. Default 1,000. */
  maxQueued?: number;
  /** For one attempt. Default 20,000. */
  timeoutMs?: number;
  /** null uses HTTP alone. */
  WebSocket?: (new (url: string) => unknown) | null;
}

export class Agl {
  constructor(options: Options);
  /** Requests that are not yet answered. */
  readonly queued: number;
  readonly transport: "socket" | "http";

  /** The emotion for an event. */
  event(event: GameEvent, onRefined?: OnRefined<EventAnswer>): Promise<EventAnswer>;
  /** The same, with the character's line about it. */
  react(event: CompanionEvent, onRefined?: OnRefined<ReactionAnswer>): Promise<ReactionAnswer>;
  chat(message: Message, onRefined?: OnRefined<MessageAnswer>): Promise<MessageAnswer>;
  affection(playerId: string, options?: { character?: string }): Promise<Affection>;
  /** Needs a server key. */
  changeAffection(playerId: string, change: AffectionChange): Promise<ChangedAffection>;
  /** Fails at once while offline. */
  narrate(context: TableContext, onRefined?: OnRefined<Narration>): Promise<Narration>;
  /** Any other route under /api/v1/, once, over HTTP. */
  request<T = unknown>(request: {
    path: string;
    method?: string;
    query?: Record<string, string | number | boolean | null | undefined>;
    body?: unknown;
    timeoutMs?: number;
  }): Promise<T>;

  /** Resolves when all that is queued now has been answered. */
  flush(): Promise<void>;
  /** Closes the socket. What is still queued fails with `closed`. */
  close(): void;
}

export class ApiError extends Error {
  /** 0 when no answer came. */
  status: number;
  code: string;
  /** The field at fault. */
  attr: string | null;
  /** In seconds. */
  retryAfter: number | null;
}

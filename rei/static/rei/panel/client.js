// Calls the API with a player token. A request is {path, query?, body?, method?, timeoutMs?}.

const TIMEOUT_MS = 60_000;

export class ApiError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(status, { code = "unreachable", detail, attr = null } = {}, retryAfter = null) {
    super(detail ?? (status ? `The server answered ${status}.` : "The server did not answer."));
    Object.assign(this, { status, code, attr, retryAfter });
  }

  /** The server is away or broken, and the same request may work later. */
  get isLost() {
    return this.status === 0 || this.status >= 500;
  }
}

export class Client {
  constructor(base, token) {
    this.base = base;
    this.token = token;
  }

  /** The request as it goes out: {method, url, body}. */
  describe({ path, query = {}, body, method = body ? "POST" : "GET" }) {
    const url = new URL(this.base + path, document.baseURI);
    for (const [name, value] of Object.entries(query)) {
      if (value != null) url.searchParams.set(name, value);
    }
    return { method, url: url.href, body };
  }

  async send(request, signal) {
    const { method, url, body } = this.describe(request);
    const isJson = body && !(body instanceof FormData);
    const headers = { Authorization: `Bearer ${this.token ?? ""}` };
    if (isJson) headers["Content-Type"] = "application/json";
    const response = await fetch(url, {
      method,
      headers,
      body: isJson ? JSON.stringify(body) : body,
      credentials: "omit",
      signal: body instanceof FormData ? signal : withTimeout(signal, request.timeoutMs), // a large import takes minutes
    }).catch(() => {
      throw new ApiError(0);
    });
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    const retryAfter = Number(response.headers.get("Retry-After")) || null;
    throw new ApiError(response.status, answer?.errors?.[0], retryAfter);
  }
}

function withTimeout(signal, milliseconds = TIMEOUT_MS) {
  const timeout = AbortSignal.timeout(milliseconds);
  return signal ? (AbortSignal.any?.([signal, timeout]) ?? signal) : timeout;
}

/** Waits, or returns early once the signal aborts. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      signal?.removeEventListener("abort", end);
      resolve();
    };
    signal?.addEventListener("abort", end);
    setTimeout(end, signal?.aborted ? 0 : milliseconds);
  });
}

// One call over HTTP. A request is {path, query?, body?, method?, timeoutMs?}.

const TIMEOUT_MS = 60_000;

export class ApiError extends Error {
  name = "ApiError";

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

export class HttpClient {
  constructor(base, token) {
    this.base = base;
    this.token = token;
  }

  /** The request as it goes out: {method, url, body}. */
  describe({ path, query = {}, body, method = body ? "POST" : "GET" }) {
    const url = new URL(this.base + path, globalThis.location?.href);
    for (const [name, value] of Object.entries(query)) {
      if (value != null) url.searchParams.set(name, value);
    }
    return { method, url: url.href, body };
  }

  async send(request, signal) {
    const { method, url, body } = this.describe(request);
    const isUpload = body instanceof FormData; // a large import takes minutes
    const headers = { Authorization: `Bearer ${this.token ?? ""}` };
    if (body && !isUpload) headers["Content-Type"] = "application/json";
    const response = await fetch(url, {
      method,
      headers,
      body: isUpload ? body : JSON.stringify(body),
      credentials: "omit",
      signal: isUpload ? signal : withTimeout(signal, request.timeoutMs),
    }).catch(() => {
      throw new ApiError(0);
    });
    if (response.status === 204) return null;
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    if (response.ok) throw new ApiError(0); // cut off, or a captive portal's page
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
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", end);
  });
}

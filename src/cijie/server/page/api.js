// Requests to the service, and their failures in a user's words.
import { say } from "./language.js";

export class Problem extends Error {
  /** `detail` is the service's own account, in English, where that adds something. */
  constructor(key, { values = [], detail = "", status = 0, canRetry = false } = {}) {
    super(key);
    Object.assign(this, { key, values, detail, status, canRetry });
  }

  get text() {
    return say(this.key, ...this.values);
  }
}

export async function call(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const response = await fetch(route, { ...options, signal }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw new Problem("unreachable", { canRetry: true });
  if (response.ok && answer) return answer;
  throw problemOf(response.status, typeof answer?.detail === "string" ? answer.detail : "");
}

function problemOf(status, detail) {
  if (status === 413) return new Problem("tooLarge", { status });
  if (status === 429 || (status === 503 && detail)) return new Problem("busy", { canRetry: true });
  // A restarted server may have other models, which a retry reads anew.
  if (status < 500 && detail) return new Problem("refused", { status, detail, canRetry: true });
  // Whatever a proxy or a login page sent in the service's place is not shown.
  return new Problem("noAnswer", { values: [String(status)], canRetry: true });
}

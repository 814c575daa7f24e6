// Talking to the service. Addresses are relative, so that the pages also work under a proxy's prefix.

const PLAIN_WORDS = {
  busy: "A lot of people are asking just now. Please try again in a moment.",
  rate_limited: "That was a lot in a short time. Please try again in a minute.",
  too_large: "That is too long. Please shorten it.",
  unavailable: "Sorry, the service is not working just now. Please try again later.",
  internal_error: "Sorry, something went wrong on our side. Please try again later.",
};
const UNREACHABLE = "We could not reach the service. Please check your connection and try again.";

/** The response to a GET, or with a `body` to a POST. A refusal throws an error with the service's fields. */
export async function call(path, { body, key } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (key) headers.Authorization = `Bearer ${key.trim().replace(/[^!-~]/g, "?")}`;
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => null);
  if (response?.ok) return response;
  const refusal = (await response?.json().catch(() => null))?.error ?? { message: UNREACHABLE };
  throw Object.assign(new Error(), refusal, { message: PLAIN_WORDS[refusal.code] ?? refusal.message });
}

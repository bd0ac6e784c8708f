// Calls to the server. Paths are relative, so the page also works under a proxy's prefix.

import { forgetAll, keep, recall } from "./memory.js";
import { language, t } from "./words.js";

export class Failure extends Error {
  constructor({ code, message }) {
    super(t("error")[code] ?? message);
    this.code = code;
  }
}

const offline = () => new Failure({ code: "offline" });
let token = recall("token");

export const signedIn = () => Boolean(token);

export function useToken(secret) {
  token = secret;
  keep("token", secret, { shared: true });
}

export function signOut() {
  forgetAll();
  location.reload();
}

// All tabs share one token. Once it has changed, nothing of the last user's may stay in this one.
addEventListener("storage", () => {
  if (recall("token") === token) return;
  token = null;
  sessionStorage.clear();
  dispatchEvent(new Event("userchanged"));
});

async function request(method, path, body) {
  const isFile = body instanceof Blob;
  const headers = { "Accept-Language": language, ...(token && { Authorization: `Bearer ${token}` }) };
  if (body) headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
  const sent = { method, headers, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, sent).catch(() => Promise.reject(offline()));
  if (response.ok) return response;
  if (response.status === 401 && token) {
    useToken(null);
    dispatchEvent(new Event("signedout"));
  }
  // A proxy's own error page is not JSON, and means that the server is out of reach.
  const answer = await response.json().catch(() => null);
  throw answer?.error ? new Failure(answer.error) : offline();
}

export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export async function download(path, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request("GET", path)).blob());
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** One turn, with its progress. Resolves to the result, which may carry an error. */
export async function streamTurn(turn, onNode) {
  const reader = (await request("POST", "turn/stream", turn)).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let rest = "";
  let result = null;
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done) return result ?? Promise.reject(offline());
    const events = (rest + value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "node") onNode(JSON.parse(data).node);
      if (name === "fault") throw new Failure(JSON.parse(data).error);
      if (name === "result") result = JSON.parse(data);
    }
  }
}

// crypto.randomUUID is missing on plain http, which a home network may well use.
export const freshId = () =>
  [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");

/** Send with a request id that is kept until an answer comes, so that sending `what` again cannot apply it twice. */
export async function once(key, what, send) {
  const text = JSON.stringify(what);
  const unanswered = recall(key);
  const id = unanswered?.what === text ? unanswered.id : freshId();
  keep(key, { what: text, id });
  const answer = await send(id);
  keep(key, null);
  return answer;
}

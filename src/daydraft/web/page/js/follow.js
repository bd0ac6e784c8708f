// Following what changes elsewhere: in another tab, on the command line, or in a linked file.

import { call } from "./api.js";
import { day, followOtherTabs, loadDay } from "./day.js";

const POLL_MS = 2000;
const CLOCK_MS = 60_000;

let seen = null;
let loadedAt = Date.now();
let looking = false;

/** A view's `follow` draws it again. It returns false to be asked later, while something is typed in it. */
async function look(view, onNewDay) {
  const { version } = await call("GET", "changes");
  const changed = version !== seen;
  if (day.working || (!changed && Date.now() - loadedAt < CLOCK_MS)) return;
  const { today } = day;
  await loadDay();
  loadedAt = Date.now();
  if (day.today !== today) return onNewDay();
  if (changed && (await view()?.follow?.()) !== false) seen = version;
}

export async function noteVersion() {
  seen = (await call("GET", "changes")).version;
}

export function followChanges(view, onNewDay) {
  const poll = async () => {
    if (looking || !day.user || document.hidden) return;
    looking = true;
    await look(view, onNewDay).catch(({ code }) => {
      // The server has begun to require tokens. Other failures wait until the user does something.
      if (code === "unauthorized" && day.user) dispatchEvent(new Event("userchanged"));
    });
    looking = false;
  };
  addEventListener("focus", poll);
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, POLL_MS);
  followOtherTabs(poll);
}

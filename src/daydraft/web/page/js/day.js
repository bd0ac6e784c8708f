// The day on screen, and the turns that change it. The draft itself lives on the server.

import { call, Failure, freshId, streamTurn } from "./api.js";
import { keep, recall } from "./memory.js";
import { addDays, language } from "./words.js";

/** The fields of GET /api/day, with `asked` (a date other than today) and `working` (a turn's progress). */
export const day = { asked: null, working: null };

const listeners = new Set();
const otherTabs = new BroadcastChannel("daydraft");
let queue = Promise.resolve();

export const watchDay = (listener) => listeners.add(listener);
export const ownKey = (name) => `${day.user}.${name}`;
const announce = (what) => listeners.forEach((listener) => listener(what));

// Loads and turns wait for each other, so that each turn expects the revision the one before it left.
function inOrder(job) {
  const done = queue.then(job);
  queue = done.catch(() => {});
  return done;
}

const versionOf = (draft) => `${draft.planner_session_id} ${draft.revision}`;

/** The server tells only once what a turn changed. Neither a reload nor a return to the window may wipe it. */
function withLastTurn(draft) {
  const sameVersion = (known) => known && versionOf(known) === versionOf(draft);
  const last = [day.draft, recall(ownKey("last-turn"))].find(sameVersion);
  if (!last) return draft;
  const timely = (notice) => notice.code === "over_capacity";
  const warnings = [...draft.warnings.filter(timely), ...last.warnings.filter((notice) => !timely(notice))];
  return { ...draft, ...last, capacity: draft.capacity, checklist: draft.checklist, warnings };
}

function rememberTurn({ planner_session_id, revision, action, changes, warnings }) {
  keep(ownKey("last-turn"), { planner_session_id, revision, action, changes, warnings }, { shared: true });
}

export function loadDay(asked = day.asked) {
  return inOrder(async () => {
    const fresh = await call("GET", asked ? `day?date=${asked}` : "day");
    day.user = fresh.user;
    fresh.draft &&= withLastTurn(fresh.draft);
    const differs = Object.keys(fresh).some(
      (key) => key !== "now" && JSON.stringify(fresh[key]) !== JSON.stringify(day[key]),
    );
    Object.assign(day, fresh, { asked });
    if (differs) announce("day");
  });
}

/** Resolves to the result. Throws a Failure, after showing the draft as the server has it. */
export function turn(fields) {
  return inOrder(async () => {
    const progress = (node) => {
      day.working = node && { action: fields.action, node };
      announce("working");
    };
    progress("start");
    const result = await deliver(fields, progress).finally(() => progress(null));
    if (result.error) {
      if (result.error.code === "conflict" || result.error.code.endsWith("not_found")) loadDay();
      throw new Failure(result.error.code === "conflict" ? { code: "moved_on" } : result.error);
    }
    if (fields.action === "why") return result;
    if (fields.action === "plan") noteDrafted({ [day.date]: day.today });
    day.draft = { ...result, action: fields.action };
    rememberTurn(day.draft);
    announce("day");
    otherTabs.postMessage("changed");
    return result;
  });
}

async function deliver(fields, onNode) {
  // The id of a turn that got no answer is kept, also across a reload: sending it again cannot apply it twice.
  const what = JSON.stringify([day.date, fields]);
  const unanswered = recall(ownKey("unanswered"));
  const id = unanswered?.what === what ? unanswered.id : freshId();
  keep(ownKey("unanswered"), { what, id });
  const result = await streamTurn(
    {
      request_id: id,
      // Every tab names a day's first draft alike, so a second tab meets a conflict and opens no rival.
      planner_session_id: day.draft?.planner_session_id ?? `page-${day.date}`,
      expected_revision: fields.action === "why" ? null : (day.draft?.revision ?? 0),
      date: fields.action === "plan" ? day.date : null,
      language,
      ...fields,
    },
    onNode,
  );
  keep(ownKey("unanswered"), null);
  return result;
}

/** For each coming date, the day on which its suggestions were drawn up; false once they are out of date. */
function noteDrafted(news) {
  const known = Object.entries(recall(ownKey("drafted")) ?? {}).filter(([date]) => date >= day.today);
  keep(ownKey("drafted"), { ...Object.fromEntries(known), ...news }, { shared: true });
}

export function markOutdated() {
  noteDrafted({ [day.today]: false, [addDays(day.today, 1)]: false });
  otherTabs.postMessage("changed");
}

/** Tasks or settings have changed since the draft was made, or it was made the evening before. */
export function isOutdated() {
  const drafted = recall(ownKey("drafted"))?.[day.date] ?? day.today;
  return drafted !== day.today && day.date >= day.today && day.draft && !day.draft.checklist?.closed;
}

export function followOtherTabs(refresh) {
  otherTabs.addEventListener("message", refresh);
}

/** A stored date or instant as the user's wall clock reads it: "2026-03-23" or "2026-03-23T17:00". */
export function inOwnZone(moment) {
  if (!/T.*(Z|[+-]\d\d:\d\d)$/.test(moment)) return moment.slice(0, 16);
  // Swedish writes dates the ISO way.
  return new Date(moment).toLocaleString("sv", { timeZone: day.timezone }).replace(" ", "T").slice(0, 16);
}

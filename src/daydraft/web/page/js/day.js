// The day on screen, and the turns that change it. The draft itself lives on the server.

import { call, Failure, once, streamTurn } from "./api.js";
import { keep, recall } from "./memory.js";
import { addDays, browserLanguage, language } from "./words.js";

/**
 * The fields of GET /api/day, with `asked` (a date other than today), `working` (a turn's progress)
 * and `answer` (to the last question that the user asked).
 */
export const day = { asked: null, working: null, answer: null };

/** Warnings that describe the day as it stands. Any other is about one turn. */
const STANDING = [
  "over_capacity",
  "clash",
  "does_not_fit",
  "deadline_at_risk",
  "overdue",
  "stale_overdue",
  "after_hours",
  "empty_store",
  "source_unreadable",
  "source_unwritable",
];
const READ_ONLY = ["why", "ask"];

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

/** The server tells only once what a turn did. Neither a reload nor a return to the window may wipe it. */
function withLastTurn(draft) {
  const known = [day.draft, recall(ownKey("last-turn"))].filter(
    (other) => other?.planner_session_id === draft.planner_session_id,
  );
  const last = known.find((other) => versionOf(other) === versionOf(draft));
  // A warning is folded only once this browser has shown it in full.
  const standing = draft.warnings.map((notice) => {
    const shown = (last ?? known[0])?.warnings.find((other) => other.message === notice.message);
    return { ...notice, repeated: Boolean(shown && (!last || shown.repeated)) };
  });
  if (!last) return { ...draft, warnings: standing };
  const isOfTheTurn = ({ code, message }) =>
    !STANDING.includes(code) && !standing.some((notice) => notice.message === message);
  return { ...draft, ...turnPart(last), warnings: [...last.warnings.filter(isOfTheTurn), ...standing] };
}

function turnPart({ planner_session_id, request_id, revision, action, automatic, changes, warnings, reply }) {
  return { planner_session_id, request_id, revision, action, automatic, changes, warnings, reply };
}

/** A reply ends with a line for each new question, for clients that draw no buttons. */
function withoutQuestions({ reply, questions }) {
  const lines = (reply ?? "").split("\n");
  return lines
    .filter((line) => !questions.some((question) => line.startsWith(`${question.text} (1)`)))
    .join("\n");
}

export function loadDay(asked = day.asked) {
  return inOrder(async () => {
    const fresh = await call("GET", `day?language=${browserLanguage()}${asked ? `&date=${asked}` : ""}`);
    day.user = fresh.user;
    fresh.draft &&= withLastTurn(fresh.draft);
    const text = (value) =>
      JSON.stringify(value, (key, part) =>
        ["request_id", "usage", "task_writes", "document_writes", "new"].includes(key) ? undefined : part,
      );
    const differs = Object.keys(fresh).some((key) => key !== "now" && text(fresh[key]) !== text(day[key]));
    if (fresh.date !== day.date) day.answer = null;
    Object.assign(day, fresh, { asked });
    announce(differs ? "day" : "clock");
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
    if (fields.action === "ask") {
      day.answer = {
        question: fields.latest_user_instruction,
        text: result.reply,
        warnings: result.warnings,
      };
      announce("day");
    }
    if (READ_ONLY.includes(fields.action)) return result;
    if (fields.action === "plan") {
      noteDrafted({ [day.date]: day.today });
      day.outdated = false;
    }
    // A refresh that nobody asked for leaves what the user may still be reading.
    const reply = fields.automatic ? day.draft.reply : withoutQuestions(result);
    if (!fields.automatic) day.answer = null;
    const unfolded = fields.automatic ? day.draft.warnings.filter((notice) => !notice.repeated) : [];
    for (const notice of result.warnings)
      notice.repeated &&= !unfolded.some((old) => old.message === notice.message);
    day.draft = { ...result, reply, action: fields.action, automatic: fields.automatic };
    keep(ownKey("last-turn"), turnPart(day.draft), { shared: true });
    announce("day");
    otherTabs.postMessage("changed");
    return day.draft;
  });
}

function deliver(fields, onNode) {
  const reads = READ_ONLY.includes(fields.action);
  // Every tab names a day's first draft alike, so a second tab meets a conflict and opens no rival.
  const session = day.draft?.planner_session_id ?? (reads ? null : `page-${day.date}`);
  const common = {
    planner_session_id: session,
    expected_revision: reads ? null : (day.draft?.revision ?? 0),
    date: fields.action === "plan" || !session ? day.date : null,
    language,
  };
  return once(ownKey("unanswered"), [day.date, fields], (request_id) =>
    streamTurn({ request_id, ...common, ...fields }, onNode),
  );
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

export const isLive = () => Boolean(day.draft) && day.date >= day.today && !day.draft.checklist?.closed;

/** Tasks or settings were changed in this browser since the draft was made, or it was made the evening before. */
export function isOutdated() {
  const drafted = recall(ownKey("drafted"))?.[day.date] ?? day.today;
  return drafted !== day.today && isLive();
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

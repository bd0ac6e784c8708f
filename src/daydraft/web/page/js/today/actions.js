// Turns as buttons use them.

import { day, turn } from "../day.js";
import { attempt } from "../failures.js";
import { SYNC_WARNINGS } from "../keep/links.js";
import { hideToast, toast } from "../toast.js";
import { t } from "../words.js";

/** Turns in words can change anything, so their changes are listed above the cards. */
export const LISTS_CHANGES = ["plan", "revise", "replan", "answer"];

export const undo = () => act({ action: "undo" });

/** Any other turn's outcome is told in a toast, with the way back. */
export async function confirmed(fields) {
  const known = day.draft?.warnings.map((notice) => notice.message) ?? [];
  const result = await turn(fields);
  if (LISTS_CHANGES.includes(fields.action)) hideToast();
  else tell(fields.action, result, known);
  return result;
}

/** The button may be far down the page, so what the turn warns of is said here too. */
function tell(action, result, known) {
  // The review tells what closing did to each card.
  const told = result.changes.filter((change) => action !== "close" || change.kind === "day");
  const said =
    action === "undo" && result.reply ? [result.reply] : told.map((change) => change.message).filter(Boolean);
  const warning = result.warnings.find(
    (notice) =>
      !notice.repeated &&
      !SYNC_WARNINGS.includes(notice.code) &&
      !(said.length && known.includes(notice.message)),
  );
  const summary =
    said.length > 2 ? t("today.and_more", { first: said[0], count: said.length - 1 }) : said.join(" · ");
  // The toast's undo is for this turn, not for one that another tab has made since.
  const back =
    action !== "undo" &&
    result.can_undo &&
    (() => act({ action: "undo", expected_revision: result.revision }));
  if (summary) toast(summary, { undo: back, note: action !== "close" && warning?.message });
  else if (warning) toast(warning.message, { failed: true });
  else hideToast();
}

/** Orders as buttons give them: all of them hold, or none. */
export const apply = (...operations) => confirmed({ action: "apply", operations });

export const act = (fields) => attempt(() => confirmed(fields));

export const addAnyway = (ref) => act({ action: "add", task_id: ref });

/** It was done some other time, so it takes none of this day's minutes. */
export const alreadyDone = (ref) =>
  act({ action: "done", card_ids: [ref], minutes_spent: 0, finished: true });

export const onCard = (action, card, more) => () => act({ action, card_ids: [card.id], ...more });

// Turns as buttons use them.

import { turn } from "../day.js";
import { attempt } from "../failures.js";
import { hideToast, toast } from "../toast.js";
import { t } from "../words.js";

/** Turns in words can change anything, so their changes are listed above the cards. */
export const LISTS_CHANGES = ["plan", "revise", "replan"];

export const undo = () => act({ action: "undo" });

/** Any other turn's outcome is told in a toast, with the way back. */
export async function confirmed(fields) {
  const result = await turn(fields);
  // The review tells what closing did to each card.
  const told = result.changes.filter((change) => fields.action !== "close" || change.kind === "day");
  const said = told.map((change) => change.message).filter(Boolean);
  // The toast's undo is for this turn, not for one that another tab has made since.
  const back =
    fields.action !== "undo" &&
    result.can_undo &&
    (() => act({ action: "undo", expected_revision: result.revision }));
  if (LISTS_CHANGES.includes(fields.action) || !said.length) hideToast();
  else
    toast(
      said.length > 2 ? t("today.and_more", { first: said[0], count: said.length - 1 }) : said.join(" · "),
      { undo: back },
    );
  return result;
}

export const act = (fields) => attempt(() => confirmed(fields));

export const addAnyway = (ref) => act({ action: "add", task_id: ref });

/** It was done some other time, so it takes none of this day's minutes. */
export const alreadyDone = (ref) => act({ action: "done", card_ids: [ref], minutes_spent: 0, finished: true });

export const onCard = (action, card, more) => () => act({ action, card_ids: [card.id], ...more });

// Turns as buttons use them.

import { turn } from "../day.js";
import { attempt } from "../failures.js";
import { hideToast, toast } from "../toast.js";

/** Turns in words can change anything, so their changes are listed above the cards. */
export const LISTS_CHANGES = ["plan", "revise", "replan"];

export const undo = () => act({ action: "undo" });

/** Any other turn's outcome is told in a toast, with the way back. */
export async function confirmed(fields) {
  const result = await turn(fields);
  const said = result.changes.map((change) => change.message).filter(Boolean);
  if (LISTS_CHANGES.includes(fields.action) || !said.length) hideToast();
  else toast(said.slice(0, 2).join(" · ") + (said.length > 2 ? " …" : ""), { undo: fields.action !== "undo" && result.can_undo && undo });
  return result;
}

export const act = (fields) => attempt(() => confirmed(fields));

export const onCard = (action, card, more) => () => act({ action, card_ids: [card.id], ...more });

// What the last turn changed, and the draft's warnings with what can be done about each.

import { button, icon } from "../controls.js";
import { day } from "../day.js";
import { h } from "../dom.js";
import { chooseFiles, loadSample } from "../keep/importing.js";
import { addDays, t } from "../words.js";
import { act, addAnyway, alreadyDone, LISTS_CHANGES, undo } from "./actions.js";
import { tomorrowLink } from "./checklist.js";
import { overdueChoices } from "./overdue.js";
import { closeDay, explain } from "./sheets.js";

const PRESSING = ["over_capacity", "deadline_at_risk"];
const OVERDUE_OFFERED = 3;

const REMEDIES = {
  after_hours: () => [
    day.date === day.today && tomorrowLink(),
    day.draft.cards.some((card) => card.status === "accepted") &&
      button(t("close.title"), () => closeDay(day.draft)),
  ],
  empty_store: () => [
    button(t("import.choose"), chooseFiles),
    !day.draft.cards.length && button(t("welcome.sample"), loadSample, { look: "quiet" }),
  ],
  over_capacity: ({ card_ids }) => {
    const editable = (id) => day.draft.cards.some((card) => card.id === id && card.status === "editable");
    const putOff = () => act({ action: "snooze", card_ids, until: addDays(day.date, 1) });
    return (
      card_ids.length > 0 &&
      card_ids.every(editable) &&
      button(t("capacity.put_off", { n: card_ids.length }), putOff)
    );
  },
  overdue: ({ task_ids }) => {
    const late = day.draft.left_out.filter((item) => task_ids.includes(item.task_id));
    if (late.length !== 1)
      return late.slice(0, OVERDUE_OFFERED).map((item) => button(item.title, () => explain(item.ref)));
    const [{ ref, title }] = late;
    return [
      button(t("left_out.add"), () => addAnyway(ref), { about: title }),
      day.date === day.today &&
        button(t("left_out.done"), () => alreadyDone(ref), { look: "quiet", about: title }),
    ];
  },
  stale_overdue: (notice) => overdueChoices(notice.task_ids),
};

/** Tidying up can wait until the day is chosen, so it goes below the cards. */
export const isHousekeeping = (notice) => notice.code === "stale_overdue";

export function warnings(draft, wanted) {
  if (draft.checklist?.closed) return null;
  return draft.warnings.filter(wanted).map((notice) => {
    const pressing = PRESSING.includes(notice.code);
    const remedy = REMEDIES[notice.code]?.(notice);
    return h(
      ".notice",
      { class: pressing && "pressing", "data-code": notice.code },
      icon(pressing ? "warn" : "info"),
      h("p", notice.message),
      remedy && h(".remedy", remedy),
    );
  });
}

export function changes(draft) {
  const said = draft.changes.map((change) => change.message).filter(Boolean);
  if (!LISTS_CHANGES.includes(draft.action) || draft.revision < 2 || !said.length) return null;
  return h(
    ".changes",
    h(
      "ul",
      { "aria-label": t("today.changes") },
      said.map((line) => h("li", line)),
    ),
    draft.can_undo && button(t("common.undo"), undo, { look: "link", symbol: "undo", key: "undo:changes" }),
  );
}

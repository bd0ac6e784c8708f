// What the last turn changed, and the draft's warnings with what can be done about each.

import { button, icon } from "../controls.js";
import { day, isLive } from "../day.js";
import { fold, h } from "../dom.js";
import { chooseFiles, loadSample } from "../keep/importing.js";
import { SYNC_WARNINGS } from "../keep/links.js";
import { addDays, capital, dayName, t } from "../words.js";
import { act, addAnyway, alreadyDone, LISTS_CHANGES, undo } from "./actions.js";
import { tomorrowLink } from "./checklist.js";
import { overdueChoices } from "./overdue.js";
import { closeDay, explain } from "./sheets.js";

const PRESSING = ["over_capacity", "deadline_at_risk", "clash", "does_not_fit"];
const OVERDUE_OFFERED = 3;

const REMEDIES = {
  deadline_at_risk: (notice) =>
    notice === day.draft.warnings.findLast((other) => other.code === notice.code) &&
    h("a.soft", { href: "#week" }, t("week.see_ways")),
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
/** Advice on fitting work in comes too late for a day that has passed. */
const isTooLate = (notice) => day.date < day.today && [...PRESSING, "overdue"].includes(notice.code);
export const isNews = (notice) =>
  !isHousekeeping(notice) && !isTooLate(notice) && !SYNC_WARNINGS.includes(notice.code);

function inFull(notice) {
  const pressing = PRESSING.includes(notice.code);
  const remedy = REMEDIES[notice.code]?.(notice);
  return h(
    ".notice",
    { class: pressing && "pressing", "data-code": notice.code },
    icon(pressing ? "warn" : "info"),
    h("p", notice.message),
    remedy && h(".remedy", remedy),
  );
}

/** A warning is said in full once. From then on it shares one line with the others, until it changes. */
export function warnings(draft, wanted) {
  if (draft.checklist?.closed) return null;
  const asked = draft.questions.map((question) => question.text);
  const all = draft.warnings.filter((notice) => wanted(notice) && !asked.includes(notice.message));
  const old = all.filter((notice) => notice.repeated);
  const line = old.length > 0 && [
    icon(old.some((notice) => PRESSING.includes(notice.code)) ? "warn" : "info"),
    h("span", t("today.still", { n: old.length, first: old[0].message })),
  ];
  return [
    all.filter((notice) => !notice.repeated).map(inFull),
    line && h(".earlier", fold(`warnings-${wanted.name}`, line, old.map(inFull))),
  ];
}

function pointer(code, message, remedy) {
  return h(".notice.inline", { "data-code": code }, icon("info"), h("p", message), h(".remedy", remedy));
}

export function unclosedDay(date) {
  const link = h("a.soft", { href: `#today/${date}` }, t("close.go_back"));
  return (
    date &&
    day.date === day.today &&
    pointer("unclosed", capital(t("close.unclosed", { day: dayName(date, day.today) })), link)
  );
}

/** With a model a refresh costs a call, so it waits for the user. */
export function outdatedSuggestions() {
  const refresh = button(t("today.refresh"), () => act({ action: "plan" }));
  return (
    day.outdated &&
    day.engine.engine === "model" &&
    isLive() &&
    pointer("outdated", t("today.outdated"), refresh)
  );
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
    draft.can_undo &&
      !draft.automatic &&
      button(t("common.undo"), undo, { look: "link", symbol: "undo", key: "undo:changes" }),
  );
}

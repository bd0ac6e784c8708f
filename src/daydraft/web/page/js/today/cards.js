// The suggestions, and those that were dismissed.

import { button, menu } from "../controls.js";
import { day } from "../day.js";
import { fold, h, section } from "../dom.js";
import { addDays, capital, clock, dayName, duration, t } from "../words.js";
import { act, LISTS_CHANGES, onCard } from "./actions.js";
import { editCard, explain, snoozeCard } from "./sheets.js";

const SHOWN = {
  minutes: duration,
  date: (date) => capital(dayName(date, day.today)),
  start: (start) => start,
  slot: (slot) => t(`slot.${slot}`),
  priority: (priority) => t(`card.priority.${priority}`),
};

export const numberOf = (card) => h("span.number", card.id.slice(1));

export function startOf(card) {
  const block = day.draft.timeline.find((other) => other.card_id === card.id);
  return block && clock(block.start);
}

/** Ticked off without any of this day's time. */
export const wasDoneBefore = (card) => card?.progress === "done" && card.spent === 0;

/** What the last turn did to a card. A first draft marks nothing: all of it is new. */
export function changeOf(card) {
  const { revision, changes, action } = day.draft;
  const marks = revision > 1 && [...LISTS_CHANGES, "edit", "add", "undo", "block"].includes(action);
  return marks ? changes.find((change) => change.card_id === card.id) : null;
}

// A step that the planner proposes after a blocker is a new task, but not one that the user asked for.
const sourceName = (card) => (card.replanned && card.source === "brief" ? "replanned" : card.source);
const sourceOf = (card) => h("span.source", { "data-source": card.source }, t(`source.${sourceName(card)}`));

function facts(card, change) {
  const fact = (name, worthSaying, text) => {
    const old = change?.fields[name]?.[0];
    const changed = name in (change?.fields ?? {});
    if (card[name] == null || !(worthSaying || changed)) return null;
    return h(
      "span",
      { class: [name, changed && "changed", name === "priority" && card.priority] },
      old != null && h("del", SHOWN[name](old)),
      text ?? SHOWN[name](card[name]),
    );
  };
  const medium = SHOWN.priority("medium");
  // A slice is exact even when the whole, which the reason gives, is a guess.
  const rough = card.guessed && !card.minutes_left;
  return h(
    "p.facts",
    sourceOf(card),
    fact("minutes", true, rough ? t("card.about", { time: duration(card.minutes) }) : null),
    fact("date", card.date !== day.date),
    fact("start", true),
    !card.start && startOf(card) && h("span.start", startOf(card)),
    !card.start && fact("slot", !startOf(card)),
    fact("priority", card.priority !== "medium") ??
      h("span.priority.medium", { title: medium }, h("span.unseen", medium)),
  );
}

export function moreAbout(card) {
  return [
    [t("card.tomorrow"), onCard("snooze", card, { until: addDays(day.date, 1) })],
    [t("card.snooze"), () => snoozeCard(card)],
    [t("card.why"), () => explain(card.id)],
  ];
}

function suggestion(card) {
  const change = changeOf(card);
  const options = (name) => ({ about: card.title, key: `${name}:${card.id}` });
  return h(
    "li.card",
    { class: change && "touched", "data-card": card.id },
    numberOf(card),
    h(
      ".body",
      h("h3", card.title, change?.kind === "added" && h("span.badge", t("card.new"))),
      h("p.reason", card.reason),
      facts(card, change),
    ),
    h(
      ".buttons",
      menu(t("card.more"), moreAbout(card), { look: "bare.shy", ...options("more") }),
      button(t("card.edit"), () => editCard(card), { look: "bare.shy", symbol: "edit", ...options("edit") }),
      button(t("card.dismiss"), onCard("dismiss", card), {
        look: "bare",
        symbol: "close",
        ...options("dismiss"),
      }),
      button(t("card.accept"), onCard("accept", card), {
        look: "soft.accept",
        symbol: "check",
        ...options("accept"),
      }),
    ),
  );
}

export function suggestions({ cards, checklist }) {
  const open = cards.filter((card) => card.status === "editable");
  if (checklist?.closed) return null;
  if (!open.length) {
    const idle = !cards.some((card) => card.status === "accepted");
    return idle && h(".blank", h("h2", t("cards.none")), h("p", t("cards.none_hint")));
  }
  const all = () => act({ action: "accept", card_ids: open.map((card) => card.id) });
  return section(
    "suggestions",
    t("cards.title"),
    open.length > 1 && button(t("cards.accept_all"), all, { look: "link.corner", key: "all" }),
    h("ol.panel", open.map(suggestion)),
  );
}

export function dismissed({ cards }) {
  const rows = cards
    .filter((card) => card.status === "dismissed")
    .map((card) =>
      h(
        "li",
        numberOf(card),
        h("span.title", card.title, card.note && h("small", card.note)),
        button(t("card.reopen"), onCard("reopen", card), {
          look: "link",
          about: card.title,
          key: `reopen:${card.id}`,
        }),
      ),
    );
  return (
    rows.length > 0 &&
    fold("dismissed", t("cards.dismissed", { count: rows.length }), h("ul.dismissed", rows))
  );
}

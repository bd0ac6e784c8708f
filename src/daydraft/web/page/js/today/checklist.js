// The living plan: what was accepted, among the day's fixed items.

import { button, icon, menu } from "../controls.js";
import { day } from "../day.js";
import { h, isField, section } from "../dom.js";
import { hideToast } from "../toast.js";
import { addDays, capital, clock, dayName, duration, t } from "../words.js";
import { onCard } from "./actions.js";
import { changeOf, moreAbout, numberOf, startOf, wasDoneBefore } from "./cards.js";
import { blockCard, closeDay, correctTime, logWork } from "./sheets.js";

function buttons(target, step, card) {
  const options = (name) => ({ about: step.title, key: `${name}:${step.id}` });
  const open = step.status !== "done";
  const entries = [
    open && [t("step.log"), () => logWork(target)],
    card?.spent > 0 && [t("step.correct"), () => correctTime(card)],
    open && step.status !== "blocked" && [t("step.block"), () => blockCard(target)],
    ...(card && open ? moreAbout(card) : []),
    card && [t("step.reopen"), onCard("reopen", card)],
  ];
  const startable = open && step.status !== "doing" && day.date === day.today;
  return h(
    ".buttons",
    startable &&
      button(t("step.start"), onCard("start", target), {
        look: "quiet.start",
        symbol: "play",
        ...options("start"),
      }),
    entries.some(Boolean) && menu(t("card.more"), entries, options("step")),
  );
}

/** Reopening alone would send the card back among the suggestions. */
const untick = (card) => async () => {
  if (!(await onCard("reopen", card)()) || !(await onCard("accept", card)())) return;
  hideToast();
  // The row was gone between the two turns, and the focus went to another task's tick.
  if (!isField(document.activeElement))
    document.querySelector(`[data-key="tick:${card.id}"]`)?.focus({ preventScroll: true });
};

function row(step, card, closed) {
  const meeting = step.id.startsWith("@");
  const target = card ?? { id: step.id, title: step.title, minutes: step.minutes };
  const done = step.status === "done";
  const tick =
    meeting || closed || (done && !card)
      ? h("span.mark", icon(meeting ? "calendar" : done ? "check" : "onward"))
      : button(t(done ? "step.reopen" : "step.done"), done ? untick(card) : onCard("done", target), {
          look: "bare.tick",
          symbol: "check",
          about: step.title,
          key: `tick:${step.id}`,
        });
  const state = ["doing", "blocked"].includes(step.status) && h("span.state", t(`step.${step.status}`));
  const time = (card && startOf(card)) ?? step.when;
  const when = time && time !== "anytime" && h("span", t("slot")[time] ?? time);
  const timed = !meeting && step.minutes > 0 && !wasDoneBefore(card);
  return h(
    "li.step",
    { class: [step.status, meeting && "meeting", card && changeOf(card) && "touched"], "data-card": step.id },
    tick,
    h(
      ".body",
      h("h3", h("span.name", step.title), card && numberOf(card), done && h("span.unseen", t("step.done"))),
      h(
        "p.facts",
        state,
        when,
        timed && h("span", duration((done && card?.spent) || step.minutes)),
        step.replanned && step.status !== "done" && h("span", t("step.replanned")),
        step.note && h("span", step.note),
      ),
    ),
    !meeting && !closed && buttons(target, step, card),
  );
}

function standing(list) {
  if (!list.minutes_to_do) return t("checklist.all_done");
  const left = t("checklist.left", { time: duration(list.minutes_to_do) });
  return list.likely_finish
    ? `${left} · ${t("checklist.finish", { time: clock(list.likely_finish) })}`
    : left;
}

export function checklist(draft) {
  const { cards, checklist: list } = draft;
  const steps = list?.plan.steps ?? [];
  const cardOf = (step) => cards.find((card) => card.id === step.id);
  const working = steps.some((step) => cardOf(step) || (!step.id.startsWith("@") && step.status !== "todo"));
  if (!working && !list?.closed) return null;
  return section(
    "checklist",
    t("checklist.title"),
    !list.closed && h("p.corner", standing(list)),
    list.closed && review(list),
    steps.length > 0 &&
      h(
        "ol.panel",
        steps.map((step) => row(step, cardOf(step), list.closed)),
      ),
    !list.closed &&
      day.date <= day.today &&
      button(t("close.title"), () => closeDay(draft), { look: "quiet.closing", symbol: "sun", key: "close" }),
  );
}

function review(list) {
  return h(
    ".review",
    h("h3", t("close.closed")),
    list.review.map((line) => h("p", line)),
    day.date === day.today && tomorrowLink(),
  );
}

export const tomorrowLink = () =>
  h("a.soft", { href: `#today/${addDays(day.today, 1)}` }, t("today.plan_tomorrow"));

/** Accepted cards for another day have no place on this day's list. */
export function later({ cards, checklist: list }) {
  const listed = new Set(list?.plan.steps.map((step) => step.id));
  const rows = cards
    .filter((card) => card.status === "accepted" && !listed.has(card.id))
    .map((card) =>
      h(
        "li",
        numberOf(card),
        h("span.title", card.title),
        h("span", [capital(dayName(card.date, day.today)), card.start].filter(Boolean).join(" ")),
        button(t("card.reopen"), onCard("reopen", card), {
          look: "link",
          about: card.title,
          key: `later:${card.id}`,
        }),
      ),
    );
  return rows.length > 0 && section("later", t("checklist.later"), h("ul.dismissed", rows));
}

// The week's deadlines: where the work for each falls, and the ways out for those that will not fit.

import { button, icon } from "../controls.js";
import { day } from "../day.js";
import { fold, h, section } from "../dom.js";
import { attempt } from "../failures.js";
import { change, offerUndo } from "../keep/parts.js";
import { clock, dayName, duration, formatDate, t } from "../words.js";

const OVERDUE_SHOWN = 3;

const dueInWords = (due) => `${dayName(due, day.today)} ${clock(due)}`.trim();

export function shortfalls({ will_not_fit: list }, after) {
  const take = async (way) => {
    await change("POST", `week/ways/${way.id}`).finally(after);
    await offerUndo(t("week.taken", way), after);
  };
  const rows = list.map(({ title, due, short_minutes, ways_out }) =>
    h(
      "li.notice.pressing",
      icon("warn"),
      h(
        "p",
        h("strong", title),
        " ",
        t("week.short", { time: duration(short_minutes), when: dueInWords(due) }),
      ),
      h(
        ".remedy",
        ways_out.map((way) =>
          button(way.label, () => attempt(() => take(way)), { key: `way-${way.id}:out` }),
        ),
        !ways_out.length && h("p", t("week.no_way")),
      ),
    ),
  );
  return rows.length > 0 && section("shortfalls", t("week.will_not_fit"), h("ul", rows));
}

export function overdue({ overdue: list }) {
  const rows = list.map(({ title, due, minutes, planned_minutes: planned, done_on: done }) => {
    const values = {
      when: dueInWords(due),
      time: duration(minutes),
      planned: duration(planned),
      day: done && dayName(done, day.today),
    };
    const said = t(`week.${done ? "late_done" : planned ? "late_partly" : "late"}`, values);
    const body = h("p", h("strong", title), " ", said);
    return h("li.notice", { class: !done && "pressing" }, icon(done ? "info" : "warn"), body);
  });
  const rest = rows.splice(OVERDUE_SHOWN);
  const more = rest.length > 0 && fold("overdue", t("left_out.more", { count: rest.length }), h("ul", rest));
  return rows.length > 0 && section("shortfalls", t("week.overdue"), h("ul", rows), more);
}

export function deadlines({ days }) {
  const keyOf = (item) => `${item.task_id} ${item.title}`;
  const all = days.flatMap((one) => [...one.work.filter((work) => work.due && !work.routine), ...one.due]);
  const tasks = [...new Map(all.map((item) => [keyOf(item), item])).values()];
  const cell = (task, one) => {
    const isOwn = (item) => keyOf(item) === keyOf(task);
    const minutes = one.work.filter(isOwn).reduce((sum, work) => sum + work.minutes, 0);
    const due = one.due.find(isOwn);
    const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
    const brief = [hours && t("week.hours", { hours }), rest && t("week.minutes", { minutes: rest })]
      .filter(Boolean)
      .map((part) => h("span", part));
    return h(
      "td",
      { class: [!one.available_minutes && "off", due?.at_risk && "risk"] },
      minutes > 0 && [h("span.share", { "aria-hidden": "true" }, brief), h("span.unseen", duration(minutes))],
      due && [icon("flag"), h("span.unseen", t(due.at_risk ? "outlook.short" : "outlook.due"))],
    );
  };
  const rows = tasks
    .sort((a, b) => a.due.localeCompare(b.due))
    .map((task) =>
      h(
        "tr",
        h("th", { scope: "row" }, task.title, h("small", t("tasks.due", { when: dueInWords(task.due) }))),
        days.map((one) => cell(task, one)),
      ),
    );
  const head = h(
    "tr",
    h("th", { scope: "col" }, h("span.unseen", t("field.title"))),
    days.map(({ date }) => h("th", { scope: "col" }, formatDate(date, { weekday: "short" }))),
  );
  return (
    rows.length > 0 &&
    section("deadlines", t("week.deadlines"), h(".panel", h("table", h("thead", head), h("tbody", rows))))
  );
}

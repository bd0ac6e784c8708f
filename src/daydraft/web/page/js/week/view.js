// The coming seven days, as the planner expects them to go.

import { call } from "../api.js";
import { button, icon } from "../controls.js";
import { day } from "../day.js";
import { fill, h, loadMeter } from "../dom.js";
import { following, frame } from "../keep/parts.js";
import { clock, duration, formatDate, t } from "../words.js";
import { addAway, daysAway } from "./away.js";
import { deadlines, overdue, shortfalls } from "./deadlines.js";

function load({ available_minutes: free, planned_minutes: planned, meeting_minutes: meetings }) {
  return h(
    ".load",
    loadMeter(planned, free),
    h(
      "p.hint",
      planned
        ? [h("strong", duration(planned)), " ", h("span", t("capacity.of", { time: duration(free) }))]
        : t(free ? "week.free" : "week.no_time", { time: duration(free) }),
    ),
    meetings > 0 && h("p.hint", t("week.meetings", { time: duration(meetings) })),
  );
}

function column(one) {
  const { date, kind, label, work, due, engagements } = one;
  const name = date === day.today ? t("nav.today") : formatDate(date, { weekday: "short" });
  return h(
    "li.weekday",
    { class: [kind, date === day.today && "current"], "data-date": date },
    h("h2", h("a", { href: `#today/${date}` }, h("span", name), " ", h("strong", Number(date.slice(8))))),
    (one.available_minutes > 0 || one.planned_minutes > 0 || !label) && load(one),
    label && h("p.special", label),
    one.warning && h("p.hint", one.warning),
    h(
      "ul",
      work.map((item) =>
        h(
          "li.work",
          { class: item.due && !item.routine && "for-deadline" },
          h("span", item.title),
          h("small", duration(item.minutes)),
        ),
      ),
      engagements.map(({ title, start, slot }) =>
        h("li.engagement", h("small", start ? clock(start) : t(`slot.${slot}`)), " ", title),
      ),
      due.map((item) =>
        h(
          "li.due",
          { class: item.at_risk && "risk" },
          icon("flag"),
          h("span", h("span.unseen", `${t(item.at_risk ? "outlook.short" : "outlook.due")}: `), item.title),
        ),
      ),
    ),
  );
}

export async function weekView() {
  const body = h(".week");
  const draw = async () => {
    const [week, away] = await Promise.all([call("GET", "week"), call("GET", "away")]);
    fill(
      body,
      shortfalls(week, draw),
      overdue(week),
      h("ol.panel.board", week.days.map(column)),
      deadlines(week),
      daysAway(away, draw),
    );
  };
  await draw();
  const view = frame(
    "week",
    button(t("away.add"), () => addAway(draw), { symbol: "plus", key: "add" }),
    body,
  );
  view.classList.add("wide");
  return following(view, draw);
}

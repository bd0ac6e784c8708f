// How the past days went.

import { call } from "../api.js";
import { day } from "../day.js";
import { fill, h, meter, section } from "../dom.js";
import { attempt } from "../failures.js";
import { choices } from "../fields.js";
import { blank, following, frame } from "../keep/parts.js";
import { dayName, duration, t } from "../words.js";
import { barChart, dayChart, legend } from "./charts.js";

const ROWS = 6;

function figures({ done, planned, spent_minutes, planned_minutes, pace, days }) {
  const figure = (value, words) => h("li", h("strong", value), h("p.hint", words));
  const unplanned = days.reduce((sum, one) => sum + one.unplanned, 0);
  const percent = Math.round(Math.abs(pace - 1) * 100);
  return h(
    "ul.figures",
    planned > 0 && figure(t("review.of", { done, planned }), t("review.done")),
    unplanned > 0 && figure(unplanned, t("review.unplanned")),
    spent_minutes + planned_minutes > 0 &&
      figure(duration(spent_minutes), t("review.spent_of", { time: duration(planned_minutes) })),
    pace !== null &&
      figure(
        `${Math.round(pace * 100)}%`,
        t(`review.pace_${percent < 5 ? "even" : pace > 1 ? "over" : "under"}`),
      ),
  );
}

function goal({ title, steps_done, steps_total, steps_done_in_period, projected_finish, late }) {
  const tally = t("goals.tally", { done: steps_done, total: steps_total });
  return h(
    "li",
    h("p", title),
    meter(steps_done / steps_total, tally),
    h(
      "p.facts",
      h("span", tally),
      steps_done_in_period > 0 && h("span", t("review.in_period", { n: steps_done_in_period })),
      projected_finish &&
        h(
          "span",
          { class: late && "risk" },
          t("goals.finish", { when: dayName(projected_finish, day.today) }),
        ),
    ),
  );
}

function charts(review) {
  const panel = (name, rows, ...children) =>
    rows.length > 0 && h(".panel", section(name, t(`review.${name}`), children));
  const estimates = review.estimates
    .slice(0, ROWS)
    .map(({ title, estimate_minutes: pale, spent_minutes: full }) => ({
      name: title,
      figure: `${duration(pale)} → ${duration(full)}`,
      pale,
      full,
    }));
  const projects = review.projects.slice(0, ROWS).map(({ project, minutes }) => ({
    name: project ?? t("review.no_project"),
    figure: duration(minutes),
    full: minutes,
  }));
  const slipping = review.slipping.slice(0, ROWS).map(({ title, times }) => ({
    name: title,
    figure: t("review.times", { n: times }),
    full: times,
    risk: true,
  }));
  const goals = review.goals.filter((one) => one.steps_total > 0);
  const hasWork = review.days.some((one) => one.planned || one.unplanned || one.spent_minutes);
  const timed = review.days.filter((one) => one.planned_minutes || one.spent_minutes);
  return [
    hasWork ? figures(review) : blank("review"),
    h(
      ".charts",
      panel("days", timed, dayChart(review.days), legend(t("review.planned"), t("review.spent"))),
      panel("estimates", estimates, barChart(estimates), legend(t("review.estimated"), t("review.spent"))),
      panel("projects", projects, barChart(projects)),
      panel("goals", goals, h("ul.goal-rows", goals.map(goal))),
      panel("slipping", slipping, barChart(slipping)),
    ),
  ];
}

export async function reviewView() {
  const body = h(".looking-back");
  const period = choices(t("review.period"), "days", "7", t("review.periods"));
  const draw = async () =>
    fill(body, charts(await call("GET", `review?days=${period.querySelector(":checked").value}`)));
  await draw();
  return following(frame("review", h(".filters", { oninput: () => attempt(draw) }, period), body), draw);
}

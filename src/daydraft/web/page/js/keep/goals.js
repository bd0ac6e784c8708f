// Goals with their chains: in full, and at a glance beside the day.

import { call } from "../api.js";
import { button } from "../controls.js";
import { day } from "../day.js";
import { formSheet } from "../dialog.js";
import { fold, h, meter, section } from "../dom.js";
import { choices, dateField, field, titleField } from "../fields.js";
import { dayName, duration, t } from "../words.js";
import { askToDelete, blank, change, create, following, frame, pathOf, redraw } from "./parts.js";
import { addBox, isOpen, taskRow } from "./task-row.js";

const AT_A_GLANCE = 3;

const tally = ({ progress }) => t("goals.tally", { done: progress.steps_done, total: progress.steps_total });
// Habits are not counted, so a goal may have nothing to measure.
const isMeasured = (goal) => goal.progress.steps_total > 0;
const bar = (goal) =>
  isMeasured(goal) && meter(goal.progress.steps_done / goal.progress.steps_total, tally(goal));

function edit(goal) {
  const steps = h("textarea", { name: "chain", rows: 5, placeholder: t("goals.steps_example") });
  const fields = [
    titleField(goal?.title),
    dateField(t("field.due"), "due", goal?.due),
    goal
      ? choices(t("goals.status_label"), "status", goal.status, t("goals.status"))
      : field(t("goals.steps"), steps, t("goals.steps_hint")),
  ];
  const save = (form) => {
    const body = { title: form.get("title"), due: form.get("due") || null };
    if (goal)
      return change("PATCH", pathOf("goals", goal), { ...body, status: form.get("status") }).then(redraw);
    return create("goals", {
      ...body,
      chain: steps.value.split("\n").filter((line) => line.trim()),
    }).then(redraw);
  };
  formSheet(t(goal ? "goals.edit" : "goals.add"), fields, save, {
    remove: goal && (() => askToDelete(goal, pathOf("goals", goal), redraw)),
  });
}

function standing(goal) {
  const { minutes_left, projected_finish, late, cycle, missing } = goal.progress;
  const when = (date) => ({ when: dayName(date, day.today) });
  return h(
    "p.facts",
    goal.status !== "active" && h("span", t(`goals.status.${goal.status}`)),
    isMeasured(goal) && h("span", tally(goal)),
    minutes_left > 0 && h("span", t("checklist.left", { time: duration(minutes_left) })),
    projected_finish && h("span", { class: late && "risk" }, t("goals.finish", when(projected_finish))),
    goal.due && h("span", t("tasks.due", when(goal.due))),
    cycle.length > 0 &&
      h("span.risk", t("goals.cycle", { titles: cycle.map((step) => step.title).join(t("common.comma")) })),
    missing && h("span.risk", t("goals.missing", { name: missing })),
  );
}

function tile(goal) {
  const path = pathOf("goals", goal);
  const route = goal.progress.route.map(({ id }) => goal.steps.find((step) => step.id === id));
  const rest = goal.steps.filter((step) => !route.includes(step));
  const rows = (steps) =>
    steps.map((step) =>
      taskRow(step, `${path}/${pathOf("steps", step)}`, redraw, step === route[0] && t("goals.next")),
    );
  const folded = (name, steps) =>
    steps.length > 0 &&
    fold(`${name}-${goal.id}`, t(`goals.${name}`, { count: steps.length }), h("ul", rows(steps)));
  const add = async (text, sent) => {
    await create(`${path}/steps`, { text, depends_on: route.slice(-1).map((step) => step.id) });
    sent();
    redraw();
  };
  return h(
    "li.panel.tile",
    h(
      "header",
      h("div", h("h2", goal.title), standing(goal)),
      button(t("card.edit"), () => edit(goal), {
        look: "bare",
        symbol: "edit",
        about: goal.title,
        key: `edit:${goal.id}`,
      }),
    ),
    bar(goal),
    h("ol.chain", rows(route)),
    addBox(`step-${goal.id}`, `${t("goals.add_step")}: ${goal.title}`, t("goals.add_step"), add),
    folded("other_steps", rest.filter(isOpen)),
    folded(
      "done_steps",
      rest.filter((step) => !isOpen(step)),
    ),
  );
}

export async function goalsView() {
  const goals = await call("GET", "goals");
  const add = button(t("goals.add"), () => edit(null), { symbol: "plus", key: "add" });
  return following(frame("goals", add, goals.length ? h("ul.stack", goals.map(tile)) : blank("goals")));
}

export function goalsAtAGlance(goals) {
  const rows = goals
    .filter((goal) => goal.status === "active" && goal.progress.chain.length)
    .slice(0, AT_A_GLANCE)
    .map((goal) => {
      const chain = goal.progress.chain.map((step) => step.title);
      return h(
        "li",
        h("a", { href: "#goals" }, goal.title),
        bar(goal),
        h("p.hint", [...chain.slice(0, 3), ...(chain.length > 3 ? ["…"] : [])].join(" → ")),
      );
    });
  return rows.length > 0 && section("glance", t("nav.goals"), h("ul", rows));
}

// Settling long-overdue tasks: all alike, or each in its own way.

import { call } from "../api.js";
import { button } from "../controls.js";
import { day, turn } from "../day.js";
import { formSheet } from "../dialog.js";
import { attempt } from "../failures.js";
import { choices, dateField } from "../fields.js";
import { addDays, t } from "../words.js";

const CHOICES = ["keep", "reschedule", "drop"];
const AT_ONE_SITTING = 30;

const newDate = () =>
  dateField(t("overdue.new_date"), "date", addDays(day.today, 7), { min: day.today, required: true });

/** `decisions` pairs a choice with its task ids. */
async function settle(decisions, date) {
  for (const [choice, task_ids] of decisions) {
    if (task_ids.length) await call("POST", "overdue", { choice, task_ids, date });
  }
  await turn({ action: "plan" });
}

async function oneByOne() {
  const tasks = (await call("GET", "overdue")).slice(0, AT_ONE_SITTING);
  const labels = Object.fromEntries(CHOICES.map((choice) => [choice, t(`overdue.${choice}`)]));
  const fields = [tasks.map((task) => choices(task.title, `task:${task.id}`, null, labels)), newDate()];
  const chosen = (form, choice) =>
    tasks.map((task) => task.id).filter((id) => form.get(`task:${id}`) === choice);
  formSheet(t("overdue.title"), fields, (form) =>
    settle(
      CHOICES.map((choice) => [choice, chosen(form, choice)]),
      form.get("date"),
    ),
  );
}

export function overdueChoices(ids) {
  const reschedule = () =>
    formSheet(t("overdue.reschedule"), newDate(), (form) => settle([["reschedule", ids]], form.get("date")));
  return [
    CHOICES.map((choice) =>
      button(
        t(`overdue.${choice}`),
        choice === "reschedule" ? reschedule : () => attempt(() => settle([[choice, ids]])),
      ),
    ),
    ids.length > 1 && button(t("overdue.each"), () => attempt(oneByOne), { look: "quiet" }),
  ];
}

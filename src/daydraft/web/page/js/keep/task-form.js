// Editing one task, be it the user's own or a goal's step.

import { formSheet } from "../dialog.js";
import { h } from "../dom.js";
import {
  choices,
  dateField,
  field,
  input,
  minutesField,
  numberOrNull,
  priorityField,
  row,
  splitList,
  titleField,
} from "../fields.js";
import { inOwnZone } from "../day.js";
import { clock, t } from "../words.js";
import { askToDelete, change } from "./parts.js";
import { repeatField, repeatFrom } from "./repeat.js";

/** Saving over one of these asks first, if it was changed elsewhere while the form was open. */
const CHECKED = ["title", "priority", "project", "minutes", "minutes_done", "tags", "notes"];

export function editTask(task, path, after) {
  const [due, start] = [task.due, task.start].map((moment) => moment && inOwnZone(moment));
  const before = {
    ...task,
    due,
    planned_for: start?.slice(0, 10) ?? task.planned_for,
    at: start && clock(start),
    minutes: task.minutes || null,
    slot: task.slot ?? "anytime",
  };
  const fields = [
    titleField(task.title),
    row(
      dateField(t("field.planned_for"), "planned_for", before.planned_for),
      field(t("field.start"), input("at", before.at, { type: "time" })),
      minutesField(t("field.minutes"), "minutes", before.minutes),
    ),
    row(
      dateField(t("field.due"), "due", due?.slice(0, 10)),
      field(t("field.due_time"), input("due_time", due && clock(due), { type: "time" })),
      dateField(t("field.not_before"), "not_before", task.not_before),
    ),
    choices(t("field.slot"), "slot", before.slot, t("slot")),
    priorityField(task.priority),
    repeatField(task.repeat, t("field.repeat_never")),
    row(
      field(t("field.project"), input("project", task.project)),
      field(t("field.tags"), input("tags", task.tags.join(", "))),
      minutesField(t("field.minutes_done"), "minutes_done", task.minutes_done, { min: 0 }),
    ),
    field(t("field.notes"), h("textarea", { name: "notes", rows: 2, value: task.notes })),
  ];
  // A repeat is listed under its next date, which is not the stored one. A goal's step takes no `expected`.
  const dates = task.repeat ? [] : ["due", "not_before"];
  let checked = path.startsWith("tasks/") ? [...CHECKED, ...dates] : [];
  const save = async (form) => {
    const text = (name) => form.get(name) || null;
    if (text("due_time") && !text("due")) throw new Error(t("field.due_needs_day"));
    const values = {
      ...Object.fromEntries(
        ["title", "planned_for", "at", "not_before", "slot", "priority", "project"].map((name) => [
          name,
          text(name),
        ]),
      ),
      minutes: numberOrNull(form.get("minutes")),
      minutes_done: Number(form.get("minutes_done")),
      due: text("due") && [text("due"), text("due_time")].filter(Boolean).join("T"),
      repeat: repeatFrom(form, task.repeat),
      tags: splitList(form.get("tags")),
      notes: form.get("notes"),
    };
    // A time belongs to its day, and goes with it.
    if (before.planned_for && !values.planned_for) values.at = null;
    // Only what was touched is sent, so that a change made elsewhere in the meantime stands.
    const touched = Object.entries(values).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    if (!touched.length) return;
    const seen = touched.filter(([name]) => checked.includes(name)).map(([name]) => [name, task[name]]);
    const expected = seen.length ? { expected: Object.fromEntries(seen) } : {};
    try {
      await change("PATCH", path, { ...Object.fromEntries(touched), ...expected }).then(after);
    } catch (error) {
      if (error.code !== "conflict") throw error;
      checked = [];
      throw new Error(t("tasks.changed_elsewhere"));
    }
  };
  formSheet(t("tasks.edit"), fields, save, { remove: () => askToDelete(task, path, after) });
}

// The small forms and answers that belong to the day.

import { button } from "../controls.js";
import { day, turn } from "../day.js";
import { formSheet, sheet } from "../dialog.js";
import { bullets, h } from "../dom.js";
import { attempt } from "../failures.js";
import {
  choices,
  dateField,
  field,
  input,
  minutesField,
  numberOrNull,
  priorityField,
  row,
  titleField,
} from "../fields.js";
import { addDays, t } from "../words.js";
import { act, addAnyway, alreadyDone, apply, confirmed } from "./actions.js";

const DAY_MINUTES = 1440;

export function editCard(card) {
  const fields = [
    titleField(card.title),
    row(
      minutesField(t("field.minutes"), "minutes", card.minutes, { max: DAY_MINUTES, required: true }),
      dateField(t("field.date"), "date", card.date, { required: true }),
      field(t("field.start"), input("start", card.start, { type: "time" })),
    ),
    choices(t("field.slot"), "slot", card.slot, t("slot")),
    priorityField(card.priority),
  ];
  formSheet(t("card.edit_title"), fields, async (form) => {
    const values = { ...Object.fromEntries(form), minutes: Number(form.get("minutes")) };
    // Only what was touched is sent, because an edited field no longer follows its task.
    const changed = Object.fromEntries(
      Object.entries(values).filter(([name, value]) => value && value !== card[name]),
    );
    // A slot without a time is how a turn says "no fixed time".
    if (card.start && !values.start) changed.slot = values.slot;
    if (Object.keys(changed).length) await confirmed({ action: "edit", card_ids: [card.id], card: changed });
  });
}

export function snoozeCard(card) {
  const tomorrow = addDays(day.date, 1);
  const until = dateField(t("card.snooze_until"), "until", addDays(day.date, 7), {
    min: tomorrow,
    required: true,
  });
  const save = (form) => confirmed({ action: "snooze", card_ids: [card.id], until: form.get("until") });
  formSheet(card.title, until, save, { confirm: t("card.snooze_submit") });
}

export function blockCard(card) {
  const reason = field(
    t("step.block_reason"),
    input("reason", "", { required: true, placeholder: t("step.block_example") }),
  );
  formSheet(card.title, reason, (form) =>
    confirmed({ action: "block", card_ids: [card.id], reason: form.get("reason") }),
  );
}

export function logWork(card) {
  const sliced = card.minutes_left > card.minutes;
  const extents = {
    partly: t("step.partly"),
    done: t(sliced ? "step.slice_done" : "step.done"),
    ...(sliced && { finished: t("step.finished") }),
  };
  const fields = [
    choices(t("step.extent"), "extent", "partly", extents),
    minutesField(t("step.spent"), "spent", "", { placeholder: card.minutes, max: DAY_MINUTES }),
  ];
  formSheet(card.title, fields, (form) => {
    const [partly, finished] = ["partly", "finished"].map((extent) => form.get("extent") === extent);
    return confirmed({
      action: "done",
      card_ids: [card.id],
      partly,
      finished,
      minutes_spent: numberOrNull(form.get("spent")),
    });
  });
}

export function correctTime(card) {
  const spent = minutesField(t("step.spent_today"), "spent", card.spent, {
    min: 0,
    max: DAY_MINUTES,
    required: true,
  });
  formSheet(card.title, spent, async (form) => {
    const minutes = Number(form.get("spent"));
    if (minutes !== card.spent) await apply({ op: "spent", ref: card.id, minutes });
  });
}

export function closeDay({ cards, locked }) {
  const left = cards.filter(
    (card) => card.status === "accepted" && card.progress !== "done" && card.date === day.date,
  );
  const asked = cards.filter(
    (card) => card.status === "editable" && card.source === "brief" && !card.task_id,
  );
  const underWay = locked
    .filter((item) => item.task_id && !item.start)
    .map((item) => ({ ...item, id: item.task_id }));
  const open = [...left, ...asked, ...underWay];
  if (!open.length) return act({ action: "close" });
  const fates = { ...t("close.choice"), ...(!day.workday && { tomorrow: t("close.next_day") }) };
  const fields = [
    h("p.hint", t("close.lead")),
    open.map(({ id, title }) => choices(title, id, "carry", fates)),
  ];
  const save = (form) => confirmed({ action: "close", leftovers: Object.fromEntries(form) });
  formSheet(t("close.title"), fields, save, { confirm: t("close.title") });
}

export async function explain(ref) {
  const why = (await attempt(() => turn({ action: "why", task_id: ref })))?.explanation;
  if (!why) return;
  const list = (title, lines) => lines.length > 0 && [h("h3", title), bullets(lines)];
  const choose = (action) => () => {
    dialog.close();
    action(ref);
  };
  const addable = !["on_card", "locked", "closed"].includes(why.code);
  const dialog = sheet(
    why.title,
    h("p.lead", why.reason),
    list(t("why.facts"), why.facts),
    list(t("why.would_change"), why.would_change),
    addable &&
      h(
        ".actions",
        day.date === day.today && button(t("left_out.done"), choose(alreadyDone), { look: "quiet" }),
        button(t("left_out.add"), choose(addAnyway)),
      ),
  );
}

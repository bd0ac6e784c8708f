// One task as a row with a tick, and the box that adds one from plain words.

import { button } from "../controls.js";
import { day, inOwnZone, ownKey } from "../day.js";
import { h } from "../dom.js";
import { attempt } from "../failures.js";
import { input } from "../fields.js";
import { keepTyping } from "../memory.js";
import { capital, clock, dayName, duration, t } from "../words.js";
import { change, offerUndo } from "./parts.js";
import { repeatInWords } from "./repeat.js";
import { editTask } from "./task-form.js";

export const isOpen = (task) => task.status === "todo" || task.status === "in_progress";

function when(moment) {
  const own = inOwnZone(moment);
  return `${dayName(own, day.today)} ${clock(own)}`.trim();
}

/** A bare date is clear only while it is the task's one date, and still to come. */
function plannedFact(task, planned) {
  if (inOwnZone(planned).slice(0, 10) < day.today) return t("tasks.was_planned", { when: when(planned) });
  return task.due ? t("tasks.planned", { when: when(planned) }) : capital(when(planned));
}

export function factsOf(task) {
  if (!isOpen(task)) return [h("span", t(`tasks.status.${task.status}`))];
  const late = task.due && inOwnZone(task.due).slice(0, 10) < day.today;
  const planned = task.start ?? task.planned_for;
  const facts = [
    task.status === "in_progress" && t("step.doing"),
    planned && plannedFact(task, planned),
    task.slot && task.slot !== "anytime" && t(`slot.${task.slot}`),
    task.not_before > day.today && t("tasks.not_before", { when: when(task.not_before) }),
    task.repeat && repeatInWords(task.repeat),
    task.minutes > 0 &&
      (task.minutes_done
        ? t("tasks.part_done", { part: duration(task.minutes_done), whole: duration(task.minutes) })
        : duration(task.minutes)),
    task.blocked,
    task.project,
    ...task.tags.map((tag) => `#${tag}`),
  ];
  return [
    task.due &&
      h("span", { class: late && "risk" }, t(late ? "tasks.was_due" : "tasks.due", { when: when(task.due) })),
    task.priority !== "medium" && h("span", { class: task.priority }, t(`card.priority.${task.priority}`)),
    ...facts.filter(Boolean).map((fact) => h("span", fact)),
  ].filter(Boolean);
}

/** `after` draws the list again. `mark` is a word that leads the facts. */
export function taskRow(task, path, after, mark) {
  const open = isOpen(task);
  const reopen = () => change("PATCH", path, { status: "todo" }).then(after);
  const finish = async () => {
    const answer = await change("POST", `${path}/done`);
    await after();
    const { title } = task;
    const next = answer.repeat && isOpen(answer) && (answer.due ?? answer.start ?? answer.planned_for);
    await offerUndo(
      next ? t("tasks.comes_back", { title, when: when(next) }) : t("tasks.finished", { title }),
      after,
    );
  };
  const tick = () => attempt(open ? finish : reopen);
  const facts = [mark && h("span.state", mark), ...factsOf(task)];
  return h(
    "li.step",
    { class: !open && "done" },
    button(t(open ? "step.done" : "card.reopen"), tick, {
      look: "bare.tick",
      symbol: "check",
      about: task.title,
      key: `tick:${path}`,
    }),
    h(
      ".body",
      button(task.title, () => editTask(task, path, after), { look: "title.name", key: `task:${path}` }),
      facts.some(Boolean) && h("p.facts", facts),
    ),
  );
}

export function addBox(key, label, placeholder, add) {
  const box = input("text", "", {
    "aria-label": label,
    placeholder,
    required: true,
    "data-key": `new:${key}`,
  });
  const sent = keepTyping(box, ownKey(key));
  const send = async () => {
    box.readOnly = true;
    await add(box.value, () => {
      box.value = "";
      sent();
    }).finally(() => (box.readOnly = false));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    if (!box.readOnly) attempt(send);
  };
  return h("form.composer", { onsubmit }, box, h("button.soft", { "aria-label": label }, t("common.add")));
}

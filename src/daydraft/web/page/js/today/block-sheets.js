// The forms behind the day column's blocks: for a card's block, and for a meeting.

import { formSheet } from "../dialog.js";
import { h } from "../dom.js";
import { choices, field, input, row } from "../fields.js";
import { clock, t } from "../words.js";
import { apply } from "./actions.js";
import { clockOf, minuteOf } from "./scale.js";

const timeField = (name, instant) =>
  field(t(`timeline.${name}`), input(name, clock(instant), { type: "time", required: true }));

const partOf = (block) => ({ ref: block.card_id, part: block.parts > 1 ? block.part : null });

export const moveBlock = (block, start) =>
  apply(
    block.card_id
      ? { op: "pin", ...partOf(block), start }
      : { op: "meeting", meeting: block.meeting_id, start },
  );

/** A time that the user gave the card is changed on the card, and cannot be unpinned. */
export function editBlock(block, card) {
  const fields = [
    block.reason && h("p.lead", block.reason),
    row(timeField("start", block.start)),
    h("p.hint", t("timeline.pin_hint")),
  ];
  const unpin = { label: t("timeline.unpin"), action: () => apply({ op: "unpin", ...partOf(block) }) };
  formSheet(block.title, fields, (form) => moveBlock(block, form.get("start")), {
    confirm: t("timeline.pin"),
    other: block.pinned && clock(block.start) !== card.start && unpin,
  });
}

export function editMeeting(block) {
  const order = { op: "meeting", meeting: block.meeting_id };
  const was = ["focus", "skipped"].includes(block.kind) ? block.kind : "going";
  const [start, end] = [timeField("start", block.start), timeField("end", block.end)];
  // A meeting that is moved keeps its length.
  start.addEventListener("input", ({ target }) => {
    const length = minuteOf(block.end) - minuteOf(block.start);
    if (target.value) end.control.value = clockOf(target.valueAsNumber / 60_000 + length);
  });
  const fields = [
    row(start, end),
    choices(t("timeline.use"), "use", was, t("timeline.uses")),
    h("p.hint", t("timeline.meeting_hint")),
  ];
  const save = async (form) => {
    const { use, ...times } = Object.fromEntries(form);
    const isMoved = times.start !== clock(block.start) || times.end !== clock(block.end);
    if (isMoved || use !== was)
      await apply({ ...order, ...(isMoved && times), skip: use === "skipped", focus: use === "focus" });
  };
  const restore = { label: t("timeline.restore"), action: () => apply({ ...order, restore: true }) };
  formSheet(block.title, fields, save, { other: restore });
}

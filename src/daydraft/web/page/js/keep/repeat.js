// A repeat as a form field. Any RRULE beyond the simple kinds is left as it is.

import { h } from "../dom.js";
import { choices, field, select } from "../fields.js";
import { t } from "../words.js";
import { code, DAYS, ruleInWords } from "./repeat-words.js";

const weekly = (days) => `FREQ=WEEKLY;BYDAY=${days.map(code).join(",")}`;
const RULES = {
  daily: "FREQ=DAILY",
  weekdays: weekly(DAYS.slice(0, 5)),
  weekly: "FREQ=WEEKLY",
  monthly: "FREQ=MONTHLY",
  yearly: "FREQ=YEARLY",
};

/** A rule that names no day takes it from `anchor`, the date on which it began, unless it has a DTSTART. */
function read(rule, anchor) {
  const bare = rule
    .split(/\s+/)
    .at(-1)
    .replace(/^RRULE:/, "")
    .replace(/(?<=^FREQ=MONTHLY);BYMONTHDAY=-?\d+$/, "");
  const codes = bare.match(/^FREQ=WEEKLY;BYDAY=([A-Z,]+)$/)?.[1].split(",");
  const began =
    rule
      .match(/DTSTART\S*:(\d{4})(\d\d)(\d\d)/)
      ?.slice(1)
      .join("-") ?? anchor;
  if (bare === RULES.weekly && anchor)
    return { kind: "days", days: [DAYS.at(new Date(began).getUTCDay() - 1)] };
  const kind = Object.keys(RULES).find((name) => RULES[name] === bare) ?? (codes ? "days" : "other");
  return { kind, days: DAYS.filter((day) => codes?.includes(code(day))) };
}

export function repeatInWords(rule, anchor) {
  const { kind, days } = read(rule, anchor);
  return ruleInWords(kind === "days" ? weekly(days) : rule);
}

/** `never` is the label of no repeat. */
export function repeatField(rule, never, anchor) {
  const { kind, days } = rule ? read(rule, anchor) : { kind: "", days: [] };
  const kinds = Object.entries({ ...t("repeat"), other: rule && ruleInWords(rule) }).filter(
    ([name]) => (name !== "other" || kind === "other") && !(anchor && name === "weekly"),
  );
  const dayChoices = choices(t("field.repeat_days"), "repeat_days", days, t("weekday"));
  dayChoices.hidden = kind !== "days";
  const onchange = (event) => (dayChoices.hidden = event.target.value !== "days");
  return h(
    ".fields",
    field(
      t("field.repeat"),
      select("repeat", kind, { "": never, ...Object.fromEntries(kinds) }, { onchange }),
    ),
    dayChoices,
  );
}

/** The form's rule; the old one, with its anchor, if the user left the field alone. */
export function repeatFrom(form, old, anchor) {
  const [kind, days] = [form.get("repeat"), form.getAll("repeat_days")];
  if (kind === "days" && !days.length) throw new Error(t("field.repeat_needs_day"));
  const before = old && read(old, anchor);
  if (before?.kind === kind && (kind !== "days" || String(before.days) === String(days))) return old;
  return kind === "days" ? weekly(days) : (RULES[kind] ?? null);
}

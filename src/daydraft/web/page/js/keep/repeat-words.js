// A repeat in words, wherever words can say all of its rule.

import { day, inOwnZone } from "../day.js";
import { formatDate, t } from "../words.js";

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
export const code = (name) => name.slice(0, 2).toUpperCase();

/** The rule's parts by name; none if it also lists dates to add or skip. */
function partsOf(rule) {
  const lines = rule.split(/\s+/).filter((line) => line && !line.startsWith("DTSTART"));
  const parts = lines.length === 1 ? lines[0].replace(/^RRULE:/, "").split(";") : [];
  return Object.fromEntries(parts.map((part) => part.split("=")));
}

function howOften({ FREQ = "", INTERVAL = 1, BYDAY, BYMONTHDAY, WKST, ...rest }) {
  const [unit, n] = [FREQ.toLowerCase(), Number(INTERVAL)];
  // The 29th to the 31st, or a shorter month's last day.
  if (rest.BYSETPOS === "-1" && BYMONTHDAY?.startsWith("28,")) delete rest.BYSETPOS;
  else if (BYMONTHDAY?.includes(",")) return null;
  if (Object.keys(rest).length || !t(`repeat_words.${unit}`)) return null;
  const often = n === 1 ? t(`repeat.${unit}`) : t(`repeat_words.${unit}`, { n });
  if (BYMONTHDAY) return unit === "monthly" && !BYDAY ? often : null;
  if (!BYDAY) return often;
  const codes = BYDAY.split(",");
  const days = DAYS.filter((name) => codes.includes(code(name)));
  if (days.length !== codes.length || !(unit === "weekly" || (unit === "daily" && n === 1))) return null;
  const named = days.map((name) => t(`weekday.${name}`)).join(t("common.comma"));
  if (n > 1) return t("repeat_words.on", { often, days: named });
  const isWorkdays = String(days) === String(DAYS.slice(0, 5));
  return isWorkdays ? t("repeat.weekdays") : t("field.repeat_on", { days: named });
}

function lastDay(until) {
  // T235959Z is how many programs write "to the end of that date", in any zone.
  const iso = until
    .replace("T235959Z", "")
    .replace(/^(\d{4})(\d\d)(\d\d)/, "$1-$2-$3")
    .replace(/T(\d\d)(\d\d)(\d\d)/, "T$1:$2:$3");
  const date = inOwnZone(iso);
  const year = date.slice(0, 4) === day.today.slice(0, 4) ? undefined : "numeric";
  return formatDate(date, { day: "numeric", month: "short", year });
}

export function ruleInWords(rule) {
  const { COUNT, UNTIL, ...parts } = partsOf(rule);
  const often = howOften(parts);
  if (!often) return t("repeat.other");
  const counted = COUNT ? t("repeat_words.count", { often, n: Number(COUNT) }) : often;
  return UNTIL ? t("repeat_words.until", { often: counted, date: lastDay(UNTIL) }) : counted;
}

// The page's language: its text, and dates and durations as that language writes them.

export let language = "en";
let lines = {};

export async function speak(wanted) {
  lines = await (await fetch(`page/text/${wanted}.json`)).json();
  language = wanted;
  document.documentElement.lang = lines.locale;
}

export function browserLanguage() {
  return (
    navigator.languages.map((tag) => tag.slice(0, 2)).find((tag) => tag === "en" || tag === "zh") ?? "en"
  );
}

/** A line, or a whole table, by its dotted key. A line may be a [one, many] pair chosen by `n`. */
export function t(key, values = {}) {
  let line = key.split(".").reduce((table, part) => table?.[part], lines);
  if (Array.isArray(line) && "n" in values) line = line[values.n === 1 ? 0 : 1];
  return typeof line === "string" ? line.replace(/\{(\w+)\}/g, (_, name) => values[name]) : line;
}

export function duration(minutes) {
  const [h, m] = [Math.floor(minutes / 60), minutes % 60];
  return t(`duration.${h && m ? "both" : h ? "hours" : "minutes"}`, { h, m });
}

// The server sends dates and times in the user's zone, which need not be the browser's. They are
// read as written and never converted.
const noon = (iso) => new Date(`${iso.slice(0, 10)}T12:00Z`);

export const clock = (instant) => instant.slice(11, 16);

export function addDays(iso, days) {
  return new Date(noon(iso).getTime() + days * 864e5).toISOString().slice(0, 10);
}

export function formatDate(iso, options) {
  return noon(iso).toLocaleDateString(t("locale"), { timeZone: "UTC", ...options });
}

export function dayName(iso, today) {
  const ahead = Math.round((noon(iso) - noon(today)) / 864e5);
  if (Math.abs(ahead) <= 1) return t(`day.${["yesterday", "today", "tomorrow"][ahead + 1]}`);
  if (ahead > 0 && ahead < 7) {
    const name = formatDate(iso, { weekday: t("day.weekday_style") });
    const daysToSunday = (7 - noon(today).getUTCDay()) % 7;
    return ahead > daysToSunday ? t("day.next_week", { day: name }) : name;
  }
  return formatDate(iso, {
    day: "numeric",
    month: "short",
    year: Math.abs(ahead) > 300 ? "numeric" : undefined,
  });
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

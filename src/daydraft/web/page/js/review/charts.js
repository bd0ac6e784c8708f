// The review's charts. They are lists, so each figure is also there as text.

import { h } from "../dom.js";
import { duration, formatDate, t } from "../words.js";

const DAYS_NAMED = 7;

export const legend = (pale, full) =>
  h("p.legend", { "aria-hidden": "true" }, h("span.free", pale), h("span", full));

export function dayChart(days) {
  const tallest = Math.max(1, ...days.flatMap((one) => [one.planned_minutes, one.spent_minutes]));
  const isShort = days.length <= DAYS_NAMED;
  const bars = days.map((one, at) => {
    const said = t("review.day", {
      ...one,
      day: formatDate(one.date, { weekday: "long", day: "numeric", month: "short" }),
      time: duration(one.planned_minutes),
      spent: duration(one.spent_minutes),
    });
    const style = { "--pale": one.planned_minutes / tallest, "--full": one.spent_minutes / tallest };
    const name = isShort
      ? formatDate(one.date, { weekday: "short" })
      : (days.length - 1 - at) % DAYS_NAMED === 0 &&
        formatDate(one.date, { day: "numeric", month: "numeric" });
    return h(
      "li",
      { title: said },
      h(".pair", { style, role: "img", "aria-label": said }, h("span.pale"), h("span.full")),
      h(
        "p",
        { "aria-hidden": "true" },
        name,
        isShort && one.planned > 0 && h("small", `${one.done}/${one.planned}`),
      ),
    );
  });
  return h(".plot", h("p.scale", { "aria-hidden": "true" }, duration(tallest)), h("ol.columns", bars));
}

/** Each row has a `name`, a `figure` in words, and a `full` bar, with or without a `pale` one to compare. */
export function barChart(rows, longest = Math.max(1, ...rows.flatMap(({ full, pale = 0 }) => [full, pale]))) {
  const bar = (name, value) =>
    value !== undefined && h(`span.${name}`, { style: { "--share": value / longest } });
  return h(
    "ul.bars",
    rows.map(({ name, figure, full, pale, risk }) =>
      h(
        "li",
        { class: risk && "risk" },
        h("span", name),
        h("span.hint", figure),
        h(".track", { "aria-hidden": "true" }, bar("pale", pale), bar("full", full)),
      ),
    ),
  );
}

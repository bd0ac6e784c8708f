// Days away: the list, and the form that adds some.

import { call } from "../api.js";
import { button } from "../controls.js";
import { day } from "../day.js";
import { formSheet } from "../dialog.js";
import { h, section } from "../dom.js";
import { attempt } from "../failures.js";
import { choices, dateField, row } from "../fields.js";
import { change, offerUndo } from "../keep/parts.js";
import { addDays, formatDate, t } from "../words.js";

function inWords({ first, last, part }) {
  const name = (date) => formatDate(date, { weekday: "short", day: "numeric", month: "short" });
  const days = first === last ? name(first) : `${name(first)} – ${name(last)}`;
  return part === "all" ? days : `${days} · ${t(`away.parts.${part}`)}`;
}

const MEETINGS_NAMED = 3;

export function addAway(after, date = addDays(day.today, 1)) {
  const fields = [
    row(
      dateField(t("away.first"), "first", date, { min: day.today, required: true }),
      dateField(t("away.last"), "last", "", { min: day.today }),
    ),
    choices(t("away.part"), "part", "all", t("away.parts")),
  ];
  formSheet(t("away.add"), fields, async (form) => {
    const days = { ...Object.fromEntries(form), last: form.get("last") || form.get("first") };
    await change("POST", "away", days);
    await after();
    const meetings = await call("GET", `away/meetings?${new URLSearchParams(days)}`);
    const names = [...new Set(meetings.map((meeting) => meeting.title))];
    const titles = names.slice(0, MEETINGS_NAMED).join(" · ") + (names.length > MEETINGS_NAMED ? " …" : "");
    const line = names.length ? "away.added_over" : "away.added";
    await offerUndo(t(line, { days: inWords(days), titles }), after);
  });
}

export function daysAway(list, after) {
  const rows = list.map((days) => {
    const remove = async () => {
      await change("DELETE", `away?${new URLSearchParams(days)}`);
      await after();
      await offerUndo(t("away.removed", { days: inWords(days) }), after);
    };
    const options = { look: "link", about: inWords(days), key: `away:${days.first}` };
    return h(
      "li",
      h("span", inWords(days)),
      button(t("away.remove"), () => attempt(remove), options),
    );
  });
  return rows.length > 0 && section("away", t("away.title"), h("ul.lines", rows));
}

// Settings and preferences, saved as they are changed, and the way in and out for the user's data.

import { call, download, signedIn } from "../api.js";
import { button } from "../controls.js";
import { day } from "../day.js";
import { h, section } from "../dom.js";
import { attempt } from "../failures.js";
import { choices, field, input, minutesField, row, select, splitList } from "../fields.js";
import { forgetAll } from "../memory.js";
import { applyTheme, theme } from "../theme.js";
import { toast } from "../toast.js";
import { t } from "../words.js";
import { chooseFiles, importedCalendars, removeSample } from "./importing.js";
import { change, frame, redraw } from "./parts.js";

const SLOTS = ["morning", "afternoon", "evening"];
const HOURS = ["daily_minutes", "off_day_minutes"];

async function save(control, form) {
  const { name, value } = control;
  if (name === "theme") return applyTheme(value);
  if (!control.reportValidity()) return;
  const data = new FormData(form);
  if (name === "avoid_tags") await change("PATCH", "preferences", { avoid_tags: splitList(value) });
  else if (SLOTS.includes(name)) {
    const pairs = SLOTS.flatMap((slot) => splitList(data.get(slot)).map((topic) => [topic, slot]));
    await change("PATCH", "preferences", { preferred_slots: Object.fromEntries(pairs) });
  } else {
    const number = control.type === "number" ? Math.round(value * (HOURS.includes(name) ? 60 : 1)) : null;
    await change("PATCH", "settings", {
      [name]: name === "workdays" ? data.getAll(name) : (number ?? value),
    });
  }
  if (name === "language") redraw();
  else toast(t("common.saved"));
}

function signOut() {
  forgetAll();
  location.reload();
}

export async function settingsView() {
  const { settings } = day;
  const preferences = await call("GET", "preferences");
  const label = (name) => t(`settings.${name}`);
  const time = (name) => field(label(name), input(name, settings[name], { type: "time", required: true }));
  const count = (name, min, max) =>
    minutesField(label(name), name, settings[name], { min, max, required: true });
  const hours = (name) =>
    minutesField(label(name), name, +(settings[name] / 60).toFixed(2), {
      min: 0,
      max: 24,
      step: "any",
      inputmode: "decimal",
      required: true,
    });
  const zones = [...new Set([day.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])]
    .sort()
    .map((zone) => [zone, zone.replaceAll("_", " ")]);
  const topics = (slot) =>
    Object.keys(preferences.preferred_slots).filter((topic) => preferences.preferred_slots[topic] === slot);
  const group = (name, ...fields) => section(`group-${name}`, label(name), h(".fields", fields));
  const form = h(
    "form.settings",
    {
      onchange: (event) => attempt(() => save(event.target, form)),
      onsubmit: (event) => event.preventDefault(),
    },
    group(
      "hours",
      row(time("day_start"), time("day_end"), time("day_rollover")),
      choices(label("workdays"), "workdays", settings.workdays, t("weekday")),
      field(label("timezone"), select("timezone", day.timezone, Object.fromEntries(zones))),
    ),
    group(
      "load",
      row(hours("daily_minutes"), hours("off_day_minutes")),
      row(count("max_cards", 1, 50), count("carry_over_days", 0, 3650)),
    ),
    group(
      "preferences",
      row(SLOTS.map((slot) => field(label(slot), input(slot, topics(slot).join(", "))))),
      field(
        label("avoid_tags"),
        input("avoid_tags", preferences.avoid_tags.join(", ")),
        label("topics_hint"),
      ),
    ),
    group(
      "look",
      choices(label("language"), "language", settings.language, label("languages")),
      choices(label("theme"), "theme", theme(), label("themes")),
    ),
    group(
      "data",
      h("p.hint", t("welcome.import_hint")),
      h(
        ".choices",
        button(t("import.choose"), chooseFiles),
        button(label("export"), () => attempt(() => download("export", `daydraft-${day.today}.json`))),
        day.sample && button(t("sample.remove"), removeSample),
        signedIn() && button(t("settings.sign_out", { user: day.user }), signOut, { look: "quiet" }),
      ),
      importedCalendars(),
    ),
  );
  return frame("settings", null, form);
}

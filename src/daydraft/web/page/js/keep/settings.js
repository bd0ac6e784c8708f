// Settings and preferences, saved as they are changed, and the way in and out for the user's data.

import { call, download, signedIn, signOut } from "../api.js";
import { button } from "../controls.js";
import { day } from "../day.js";
import { fill, h, section } from "../dom.js";
import { attempt } from "../failures.js";
import { choices, field, input, minutesField, row } from "../fields.js";
import { theme } from "../theme.js";
import { t } from "../words.js";
import { engineFields, linkHelp } from "./connections.js";
import { holidaysField, settingsForm, SLOTS, timeField, workdaysField, zoneField } from "./hours.js";
import { chooseFiles, importedCalendars, removeSample } from "./importing.js";
import { linkList, loadLinks } from "./links.js";
import { following, frame } from "./parts.js";

export async function settingsView() {
  const { settings } = day;
  const preferences = await call("GET", "preferences");
  const links = h(".fields");
  const drawLinks = async () => fill(links, linkList(await loadLinks(), drawLinks));
  await drawLinks();
  const label = (name) => t(`settings.${name}`);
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
  const topics = (slot) =>
    Object.keys(preferences.preferred_slots).filter((topic) => preferences.preferred_slots[topic] === slot);
  const group = (name, ...fields) => section(`group-${name}`, label(name), h(".fields", fields));
  const form = settingsForm(
    "settings",
    group(
      "hours",
      row(["day_start", "day_end", "day_rollover"].map(timeField)),
      workdaysField(),
      row(zoneField(), holidaysField()),
    ),
    group(
      "load",
      row(hours("daily_minutes"), hours("off_day_minutes")),
      row(count("max_cards", 1, 50), count("carry_over_days", 0, 3650), count("break_minutes", 0, 120)),
      field(
        label("focus_events"),
        input("focus_events", settings.focus_events.join(", ")),
        label("focus_hint"),
      ),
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
    group("engine", engineFields()),
    group("links", links, linkHelp()),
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
  return following(frame("settings", null, form), drawLinks);
}

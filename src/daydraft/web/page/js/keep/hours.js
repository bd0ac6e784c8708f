// The fields for working hours, which the first visit and the settings share. Each is saved as it is changed.

import { call } from "../api.js";
import { button } from "../controls.js";
import { day } from "../day.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { choices, field, input, select, splitList } from "../fields.js";
import { applyTheme } from "../theme.js";
import { toast } from "../toast.js";
import { t } from "../words.js";
import { change, redraw } from "./parts.js";

export const SLOTS = ["morning", "afternoon", "evening"];
const IN_HOURS = ["daily_minutes", "off_day_minutes"];

function settingOf({ name, value, type }, data) {
  if (name === "workdays") return { workdays: data.getAll(name) };
  if (name === "focus_events") return { focus_events: splitList(value) };
  if (name === "share_notes") return { share_notes: value === "yes" };
  if (name === "holidays") return { holidays: value || null };
  if (name === "region") return { holidays: [data.get("holidays"), value].filter(Boolean).join("-") };
  return { [name]: type === "number" ? Math.round(value * (IN_HOURS.includes(name) ? 60 : 1)) : value };
}

async function save(control, form) {
  const { name, value } = control;
  if (name === "theme") return applyTheme(value);
  if (!control.reportValidity()) return;
  const data = new FormData(form);
  if (name === "avoid_tags") await change("PATCH", "preferences", { avoid_tags: splitList(value) });
  else if (SLOTS.includes(name)) {
    const pairs = SLOTS.flatMap((slot) => splitList(data.get(slot)).map((topic) => [topic, slot]));
    await change("PATCH", "preferences", { preferred_slots: Object.fromEntries(pairs) });
  } else await change("PATCH", "settings", settingOf(control, data));
  if (name === "language") redraw();
  else toast(t("common.saved"));
}

export function settingsForm(look, ...fields) {
  // One after another, so that the last change is the one that stays.
  let saving = Promise.resolve();
  const onchange = (event) => (saving = saving.then(() => attempt(() => save(event.target, form))));
  const form = h(`form.${look}`, { onchange, onsubmit: (event) => event.preventDefault() }, fields);
  return form;
}

export const timeField = (name) =>
  field(t(`settings.${name}`), input(name, day.settings[name], { type: "time", required: true }));

export const workdaysField = () =>
  choices(t("settings.workdays"), "workdays", day.settings.workdays, t("weekday"));

export function zoneField() {
  const zones = [...new Set([day.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  const options = Object.fromEntries(zones.map((zone) => [zone, zone.replaceAll("_", " ")]));
  return field(t("settings.timezone"), select("timezone", day.timezone, options));
}

/** A country, and one of its regions where they differ. The browser's own country is offered first. */
export function holidaysField({ suggest = false } = {}) {
  const [country = "", ...region] = day.settings.holidays?.split("-") ?? [];
  const names = new Intl.DisplayNames(t("locale"), { type: "region" });
  const nameOf = (code) => (code.length === 2 ? names.of(code) : code);
  const likely = new Intl.Locale(navigator.language).maximize().region;
  const countries = select("holidays", country, { "": t("settings.no_holidays") });
  const regions = h("div");
  const option =
    (chosen) =>
    ([value, label]) =>
      h("option", { value, selected: value === chosen }, label);
  const drawRegions = async (code, chosen) => {
    const known = code ? Object.entries((await call("GET", `holidays?country=${code}`)).regions) : [];
    const options = [["", t("settings.whole_country")], ...known].map(option(chosen));
    fill(
      regions,
      known.length > 0 && h("select", { name: "region", "aria-label": t("settings.region") }, options),
    );
  };
  const offer = (code) => {
    const take = () => {
      countries.value = code;
      countries.dispatchEvent(new Event("change", { bubbles: true }));
      countries.focus();
    };
    fill(regions, button(t("settings.use_holidays", { country: nameOf(code) }), take, { look: "link" }));
  };
  countries.addEventListener("change", () => attempt(() => drawRegions(countries.value, "")));
  attempt(async () => {
    const zone = day.settings.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
    const places = await call("GET", `holidays?${new URLSearchParams({ zone })}`);
    const codes = [...new Set([...places.countries, country])].filter(Boolean);
    const order = (a, b) =>
      (b === likely) - (a === likely) || nameOf(a).localeCompare(nameOf(b), t("locale"));
    countries.append(...codes.sort(order).map((code) => option(country)([code, nameOf(code)])));
    countries.value = country;
    await drawRegions(country, region.join("-"));
    if (suggest && !country && places.suggested) offer(places.suggested);
  });
  return h(".holidays", field(t("settings.holidays"), countries), regions);
}

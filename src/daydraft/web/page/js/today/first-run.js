// The first visit: working hours, something to plan from, and what the command line can add.

import { icon } from "../controls.js";
import { fold, h } from "../dom.js";
import { row } from "../fields.js";
import { linkHelp, modelHelp } from "../keep/connections.js";
import { holidaysField, settingsForm, timeField, workdaysField, zoneField } from "../keep/hours.js";
import { chooseFiles, loadSample } from "../keep/importing.js";
import { t } from "../words.js";

function way(name, symbol, action) {
  return h(
    "button.way",
    { type: "button", onclick: action },
    icon(symbol),
    h("strong", t(`welcome.${name}`)),
    h("span", t(`welcome.${name}_hint`)),
  );
}

export function firstRun() {
  const hours = settingsForm(
    "fields",
    row(timeField("day_start"), timeField("day_end"), zoneField(), holidaysField({ suggest: true })),
    workdaysField(),
  );
  return h(
    ".welcome",
    h("h2", t("welcome.hours")),
    hours,
    h("h2", t("welcome.title")),
    h(".ways", way("import", "upload", chooseFiles), way("sample", "sun", loadSample)),
    fold("connect", t("welcome.connect"), linkHelp(), modelHelp(), h("p.hint", t("welcome.privacy"))),
    h("h2", t("welcome.or_say")),
  );
}

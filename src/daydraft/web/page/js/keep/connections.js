// The model and the linked tools. Both are set up on the server's own command line, never from a page.

import { day } from "../day.js";
import { h } from "../dom.js";
import { choices } from "../fields.js";
import { t } from "../words.js";

const commands = (lead, ...lines) =>
  h(
    ".commands",
    h("p.hint", lead),
    lines.map((line) => h("code", line)),
  );

export const modelHelp = () => commands(t("engine.how"), "daydraft model");

export const linkHelp = () =>
  commands(
    t("links.how"),
    "daydraft link --write ~/todo.txt",
    "daydraft link --write taskwarrior:",
    "daydraft link calendar.ics",
  );

export const engineName = () => t(`engine.${day.engine.engine}`, day.engine);

export function engineFields() {
  const { engine, local } = day.engine;
  const share = day.settings.share_notes ? "yes" : "no";
  return [
    h(
      "div",
      h("h3", engineName()),
      h("p.hint", t(`engine.about_${engine === "rules" ? "rules" : local ? "local" : "remote"}`)),
    ),
    modelHelp(),
    engine === "model" && choices(t("engine.share_notes"), "share_notes", share, t("engine.share")),
  ];
}

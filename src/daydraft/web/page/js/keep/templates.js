// Templates: the list, and the form for one.

import { call } from "../api.js";
import { button } from "../controls.js";
import { day } from "../day.js";
import { formSheet } from "../dialog.js";
import { h } from "../dom.js";
import { field, input, minutesField, numberOrNull, select, titleField } from "../fields.js";
import { duration, t } from "../words.js";
import { askToDelete, blank, change, create, following, frame, pathOf, redraw } from "./parts.js";
import { repeatField, repeatFrom, repeatInWords } from "./repeat.js";

const ruleOf = (template) => template.repeat ?? (template.auto_apply ? "FREQ=DAILY" : null);
const anchorOf = (template) => template?.created_on ?? day.today;

function itemFields(item = {}) {
  const line = h(
    "li",
    field(t("templates.item"), input("item", item.title)),
    minutesField(t("field.minutes"), "minutes", item.minutes || null),
    field(t("field.slot"), select("slot", item.slot ?? "anytime", t("slot"))),
    field(t("field.start"), input("start", item.start, { type: "time" })),
    button(t("templates.remove_item"), () => line.remove(), { look: "bare", symbol: "close" }),
  );
  // Priority and tags have no field here, and are kept as they came.
  line.read = () => {
    const [title, minutes, slot, start] = [...line.querySelectorAll("input, select")].map((control) =>
      control.value.trim(),
    );
    return {
      ...item,
      title,
      minutes: numberOrNull(minutes),
      slot: slot === "anytime" ? null : slot,
      start: start || null,
    };
  };
  return line;
}

function edit(template) {
  const items = h("ul.items", (template?.items ?? [{}, {}]).map(itemFields));
  const another = () => items.appendChild(itemFields()).querySelector("input").focus();
  const rule = template ? ruleOf(template) : "FREQ=DAILY";
  const fields = [
    titleField(template?.title),
    repeatField(rule, t("templates.on_request"), anchorOf(template)),
    h("div", items, button(t("templates.add_item"), another, { look: "link", symbol: "plus" })),
  ];
  const save = (form) => {
    const repeat = repeatFrom(form, rule, anchorOf(template));
    const body = {
      title: form.get("title"),
      items: [...items.children].map((line) => line.read()).filter((item) => item.title),
      ...((!template || repeat !== rule) && { repeat, auto_apply: Boolean(repeat) }),
    };
    if (!body.items.length) throw new Error(t("templates.needs_item"));
    return (template ? change("PATCH", pathOf("templates", template), body) : create("templates", body)).then(
      redraw,
    );
  };
  const remove = template && (() => askToDelete(template, pathOf("templates", template), redraw));
  formSheet(t(template ? "templates.edit" : "templates.add"), fields, save, { remove });
}

function tile(template) {
  const rule = ruleOf(template);
  const about = (item) =>
    [item.start ?? (item.slot && t(`slot.${item.slot}`)), item.minutes && duration(item.minutes)]
      .filter(Boolean)
      .join(" · ");
  return h(
    "li.panel.tile",
    h(
      "header",
      h(
        "div",
        h("h2", template.title),
        h("p.hint", rule ? repeatInWords(rule, anchorOf(template)) : t("templates.on_request")),
      ),
      button(t("card.edit"), () => edit(template), {
        look: "bare",
        symbol: "edit",
        about: template.title,
        key: `edit:${template.id}`,
      }),
    ),
    h(
      "ul.lines",
      template.items.map((item) => h("li", h("span", item.title), h("span.hint", about(item)))),
    ),
  );
}

export async function templatesView() {
  const templates = await call("GET", "templates");
  const add = button(t("templates.add"), () => edit(null), { symbol: "plus", key: "add" });
  const list = templates.length ? h("ul.tiles", templates.map(tile)) : blank("templates");
  return following(frame("templates", add, list));
}

// Labelled form fields.

import { h } from "./dom.js";
import { t } from "./words.js";

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

export function input(name, value, attributes = {}) {
  return h("input", { name, value: value ?? "", autocomplete: "off", ...attributes });
}

/** `options` maps each value to its label. */
export function select(name, value, options, attributes = {}) {
  const entries = Object.entries(options).map(([key, label]) =>
    h("option", { value: key, selected: key === value }, label),
  );
  return h("select", { name, ...attributes }, entries);
}

/** Radio buttons side by side, or check boxes if `chosen` is a list. */
export function choices(label, name, chosen, options) {
  const type = Array.isArray(chosen) ? "checkbox" : "radio";
  const pills = Object.entries(options).map(([value, text]) =>
    h("label", h("input", { type, name, value, checked: [chosen].flat().includes(value) }), h("span", text)),
  );
  return h("fieldset.field", h("legend", label), h(".choices", pills));
}

export const row = (...fields) => h(".row", fields);

export const titleField = (value) => field(t("field.title"), input("title", value, { required: true }));

export const priorityField = (value) => choices(t("field.priority"), "priority", value, t("priority"));

export const minutesField = (label, name, value, attributes) =>
  field(label, input(name, value, { type: "number", min: 1, inputmode: "numeric", ...attributes }));

export const dateField = (label, name, value, attributes) =>
  field(label, input(name, value, { type: "date", ...attributes }));

export const numberOrNull = (text) => (text ? Number(text) : null);

export const splitList = (text) =>
  text
    .split(/[,，、]/)
    .map((part) => part.trim())
    .filter(Boolean);

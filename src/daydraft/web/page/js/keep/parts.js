// What the views that keep the user's sources share.

import { call } from "../api.js";
import { button } from "../controls.js";
import { markOutdated } from "../day.js";
import { sheet } from "../dialog.js";
import { h } from "../dom.js";
import { attempt } from "../failures.js";
import { t } from "../words.js";

export function frame(name, action, ...children) {
  return h(
    ".keep",
    h(".heading", h(".words", h("h1", t(`nav.${name}`)), h("p.lead", t(`${name}.lead`))), action),
    children,
  );
}

export const blank = (name) => h(".blank", h("h2", t(`${name}.none`)), h("p", t(`${name}.none_hint`)));

export const pathOf = (kind, record) => `${kind}/${encodeURIComponent(record.id)}`;

/** A call that changes what the day is drafted from. */
export async function change(method, path, body) {
  const answer = await call(method, path, body);
  markOutdated();
  return answer;
}

export const redraw = () => dispatchEvent(new Event("redraw"));

/** The view, drawn again when another tab has changed something. */
export const following = (view, draw = redraw) => Object.assign(view, { follow: async () => draw() });

/** Ask before something that cannot be undone. */
export function askFirst(question, label, action) {
  const agree = () => {
    dialog.close();
    attempt(action);
  };
  const keep = button(t("common.cancel"), () => dialog.close(), { look: "quiet" });
  const dialog = sheet(
    question,
    h("p.lead", t("common.for_good")),
    h(".actions", keep, button(label, agree, { look: "primary.danger" })),
  );
}

export const askToDelete = (record, path, after) =>
  askFirst(t("common.delete_question", { title: record.title }), t("common.delete"), () =>
    change("DELETE", path).then(after),
  );

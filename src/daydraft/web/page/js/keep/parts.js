// What the views that keep the user's sources share.

import { call, once } from "../api.js";
import { button } from "../controls.js";
import { markOutdated, ownKey } from "../day.js";
import { sheet } from "../dialog.js";
import { h, isField } from "../dom.js";
import { attempt } from "../failures.js";
import { toast } from "../toast.js";
import { language, t } from "../words.js";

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

/** Adding the same thing again after a lost answer adds it once. */
export const create = (path, body) =>
  once(ownKey("unanswered-add"), [path, body], (request_id) => change("POST", path, { ...body, request_id }));

/** Say what the last call did, with a way to take it back. `after` draws the result of that. */
export async function offerUndo(message, after) {
  const latest = async () => (await call("GET", "changes")).undo;
  const mine = await latest();
  const undo = async () => {
    if ((await latest()) !== mine) return toast(t("error.overtaken"), { failed: true });
    toast((await change("POST", "turn", { action: "undo", language })).reply ?? t("common.undone"));
    await after();
  };
  toast(message, { undo: () => attempt(undo) });
}

export const redraw = () => dispatchEvent(new Event("redraw"));

/** The view, drawn again when something has changed elsewhere. Drawing all of it waits while the user types. */
export function following(view, draw) {
  const isTyping = () =>
    view.contains(document.activeElement) && isField(document.activeElement) && document.activeElement.value;
  return Object.assign(view, { follow: draw ?? (() => !isTyping() && redraw()) });
}

export function askFirst(question, label, action) {
  const agree = () => {
    dialog.close();
    attempt(action);
  };
  const keep = button(t("common.cancel"), () => dialog.close(), { look: "quiet" });
  const dialog = sheet(question, h(".actions", keep, button(label, agree, { look: "primary.danger" })));
}

export const askToDelete = (record, path, after) =>
  askFirst(t("common.delete_question", { title: record.title }), t("common.delete"), () =>
    change("DELETE", path)
      .then(after)
      .then(() => offerUndo(t("common.deleted", record), after)),
  );

// Modal sheets: one that tells, and one that asks with a form.

import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

export function sheet(title, ...children) {
  const opener = document.activeElement?.dataset.key;
  const close = button(t("common.close"), () => dialog.close(), { look: "bare.dismiss", symbol: "close" });
  const onclose = () => {
    dialog.remove();
    // The button that opened the sheet may have been drawn anew since.
    if (opener && document.activeElement === document.body) {
      document.querySelector(`[data-key="${CSS.escape(opener)}"]`)?.focus();
    }
  };
  const dialog = h("dialog", { "aria-label": title, onclose }, h("h2", title), children, close);
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/**
 * `save` receives the form's data. If it throws, the sheet stays open with the cause and the typing.
 * `other` is a second way out, as { label, action }.
 */
export function formSheet(title, fields, save, { confirm = t("common.save"), remove, other } = {}) {
  const problem = h("p.problem", { role: "alert" });
  let working = false;
  const attempt = async (action) => {
    if (working) return;
    working = true;
    try {
      await action();
      dialog.close();
    } catch (error) {
      fill(problem, error.message);
    }
    working = false;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => save(new FormData(event.target)));
  };
  const actions = h(
    ".actions",
    remove && button(t("common.delete"), () => attempt(remove), { look: "quiet.danger" }),
    other && button(other.label, () => attempt(other.action), { look: "quiet.other" }),
    button(t("common.cancel"), () => dialog.close(), { look: "quiet" }),
    h("button.primary", confirm),
  );
  let typed = false;
  // A sheet does not outlive a reload, so the browser asks first once something is typed in it.
  const hold = (event) => dialog.open && event.preventDefault();
  const oninput = () => {
    typed = true;
    addEventListener("beforeunload", hold);
  };
  const keepOpen = (event) => {
    if (!typed) return;
    event.preventDefault();
    fill(problem, t("common.unsaved"));
  };
  const dialog = sheet(title, h("form.fields", { onsubmit, oninput }, fields, problem, actions));
  // A browser lets a page refuse `cancel` only once in a row, so the key itself is caught too.
  dialog.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && !event.isComposing && keepOpen(event),
  );
  dialog.addEventListener("cancel", keepOpen);
  dialog.addEventListener("close", () => removeEventListener("beforeunload", hold));
  return dialog;
}

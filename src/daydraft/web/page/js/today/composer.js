// The one box: first the brief, then revisions, then what happened.

import { button } from "../controls.js";
import { day, ownKey } from "../day.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { keep, keepTyping, recall } from "../memory.js";
import { toast } from "../toast.js";
import { t } from "../words.js";
import { confirmed, LISTS_CHANGES } from "./actions.js";

export function composer() {
  const box = h("textarea", {
    id: "say",
    rows: 1,
    enterkeyhint: "send",
    "data-first": !day.draft,
    "aria-describedby": "say-progress",
  });
  const label = h("label.unseen", { for: "say" });
  const submit = h("button.primary");
  const progress = h("p.progress", { id: "say-progress", role: "status" });
  const cancel = button(t("common.cancel"), () => rewrite(false), { look: "quiet" });
  const element = h("form.composer", { onsubmit }, label, box, h(".send", cancel, submit), progress);
  const sent = keepTyping(box, ownKey("composer"));
  // A brief that came back from a reload as a revision would be read as orders.
  let rewriting = Boolean(day.draft && box.value && recall(ownKey("rewriting")));

  function action() {
    if (!day.draft || rewriting) return "plan";
    return day.date === day.today && day.draft.cards.some((card) => card.status === "accepted")
      ? "replan"
      : "revise";
  }

  function onsubmit(event) {
    event.preventDefault();
    const [text, kind] = [box.value, action()];
    if (box.readOnly) return;
    if (kind !== "plan" && !text.trim()) return box.focus();
    const words =
      kind === "plan" ? { planning_brief: { raw_text: text } } : { latest_user_instruction: text };
    attempt(async () => {
      box.readOnly = true;
      const result = await confirmed({ action: kind, ...words }).finally(() => (box.readOnly = false));
      // Words that changed nothing stay in the box to be mended.
      const unread =
        kind !== "plan" &&
        !result.changes.length &&
        result.warnings.some((w) => ["not_understood", "ambiguous"].includes(w.code));
      if (kind !== "plan" && !unread && !result.changes.length) toast(t("today.unchanged"));
      if (!unread && box.value === text) rewrite(false);
    });
  }

  function rewrite(on) {
    rewriting = on;
    keep(ownKey("rewriting"), on || null);
    box.value = on ? box.value || day.draft.brief : "";
    update();
    if (on) box.focus();
    else sent();
  }

  function update() {
    const kind = action();
    const reading = LISTS_CHANGES.includes(day.working?.action);
    element.classList.toggle("opening", !day.draft);
    element.classList.toggle("reading", reading);
    element.hidden = Boolean(day.draft?.checklist?.closed);
    box.placeholder = t(`composer.${kind}.placeholder`);
    label.textContent = t(`composer.${kind}.label`);
    submit.textContent = t(`composer.${kind}.submit`);
    cancel.hidden = !rewriting;
    fill(progress, reading && (t(`progress.${day.working.node}`) ?? t("progress.start")));
  }

  box.addEventListener("keydown", (event) => {
    // Enter also confirms a candidate in a Chinese input method; Safari reports that only as key 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    element.requestSubmit();
  });
  return { element, update, rewriteBrief: () => rewrite(true) };
}

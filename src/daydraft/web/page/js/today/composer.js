// The one box: first the brief, then revisions, then what happened.

import { button } from "../controls.js";
import { day, ownKey, turn } from "../day.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { engineName } from "../keep/connections.js";
import { keep, keepTyping, recall } from "../memory.js";
import { toast } from "../toast.js";
import { t } from "../words.js";
import { confirmed, LISTS_CHANGES } from "./actions.js";

export function composer() {
  const box = h("textarea", {
    id: "say",
    rows: 1,
    "data-key": "say:box",
    enterkeyhint: "send",
    "data-first": !day.draft,
    "aria-describedby": "say-progress",
  });
  const label = h("label.unseen", { for: "say" });
  const submit = h("button.primary");
  const progress = h("p.progress", { id: "say-progress", role: "status" });
  const cancel = button(t("common.cancel"), () => rewrite(false), { look: "quiet" });
  const asker = button(t("composer.ask"), ask, { look: "quiet" });
  asker.title = t("composer.ask_hint");
  const engine = h("a.engine", { href: "#settings" }, engineName());
  const element = h(
    "form.composer",
    { onsubmit },
    label,
    box,
    h(".send", cancel, asker, submit),
    progress,
    engine,
  );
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
      const asks = result.questions.some((question) => question.new);
      const isSilent = kind !== "plan" && !result.changes.length && !result.reply && !asks;
      const unread =
        isSilent && result.warnings.some((w) => ["not_understood", "ambiguous"].includes(w.code));
      if (isSilent && !unread) toast(t("today.unchanged"));
      if (!unread && box.value === text) rewrite(false);
      if (asks && !box.value) document.querySelector(".question")?.focus();
    });
  }

  function ask() {
    const text = box.value;
    if (box.readOnly) return;
    if (!text.trim()) {
      toast(t("composer.ask_example"));
      return box.focus();
    }
    attempt(async () => {
      box.readOnly = true;
      await turn({ action: "ask", latest_user_instruction: text }).finally(() => (box.readOnly = false));
      if (box.value === text) rewrite(false);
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
    const reading = [...LISTS_CHANGES, "ask"].includes(day.working?.action);
    element.classList.toggle("opening", !day.draft);
    element.classList.toggle("reading", reading);
    element.hidden = Boolean(day.draft?.checklist?.closed) || day.date < day.today;
    box.placeholder = t(`composer.${kind}.placeholder`);
    label.textContent = t(`composer.${kind}.label`);
    submit.textContent = t(`composer.${kind}.submit`);
    cancel.hidden = !rewriting;
    asker.hidden = rewriting || day.empty;
    fill(progress, reading && (t(`progress.${day.working.node}`) ?? t("progress.start")));
  }

  box.addEventListener("keydown", (event) => {
    // Enter also confirms a candidate in a Chinese input method; Safari reports that only as key 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) ask();
    else element.requestSubmit();
  });
  return { element, update, rewriteBrief: () => rewrite(true) };
}

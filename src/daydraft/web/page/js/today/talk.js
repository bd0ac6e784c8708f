// What the planner says in words: its replies, and its questions with a button for each answer.

import { day } from "../day.js";
import { h, isField } from "../dom.js";
import { t } from "../words.js";
import { act } from "./actions.js";

const answer = (question, option) =>
  act({ action: "answer", question_id: question.id, option: option.number });

export function reply() {
  const { draft, answer: asked } = day;
  // An undo is told in its toast.
  const text = asked ? asked.text : draft?.action !== "undo" && draft?.reply;
  const failures = asked?.warnings.filter((notice) => notice.code === "model_unavailable") ?? [];
  return (
    (text || failures.length > 0) &&
    h(
      ".reply",
      asked && h("p.hint", t("today.brief", { text: asked.question })),
      h("p", text),
      failures.map((notice) => h("p.hint", notice.message)),
    )
  );
}

export function questions(draft) {
  return draft.questions.map((question, at) => {
    const choice = (option) =>
      h(
        "button.option",
        {
          type: "button",
          "aria-keyshortcuts": at === 0 && String(option.number),
          "data-key": `option-${question.id}:${option.number}`,
          onclick: (event) => event.detail === 2 || answer(question, option),
        },
        at === 0 && h("kbd", { "aria-hidden": "true" }, option.number),
        h("span", option.label),
      );
    return h(
      ".question",
      { role: "group", "aria-label": question.text, tabindex: -1, "data-key": `question:${question.id}` },
      h("p", question.text),
      h(".options", question.options.map(choice)),
    );
  });
}

// A digit answers the first question. Anything else that is typed at a question belongs in the box.
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (
    !isPlain ||
    isField(target) ||
    !document.querySelector(".question") ||
    document.querySelector("dialog[open]")
  )
    return;
  const [question] = day.draft.questions;
  const option = question.options.find(({ number }) => String(number) === key);
  if (option && !day.working) answer(question, option);
  else if (!option && target.matches(".question") && (key.length === 1 || key === "Process"))
    document.getElementById("say").focus();
});

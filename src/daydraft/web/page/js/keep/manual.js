// The manual: how the user works, in their own words, and what the planner makes of it.

import { call } from "../api.js";
import { button, icon } from "../controls.js";
import { ownKey } from "../day.js";
import { bullets, fill, h, section } from "../dom.js";
import { attempt } from "../failures.js";
import { keep, keepTyping, recall } from "../memory.js";
import { toast } from "../toast.js";
import { t } from "../words.js";
import { askFirst, change, following, frame, redraw } from "./parts.js";

function reading({ sentences }) {
  const rows = sentences.map(({ text, understood, meaning }) =>
    h(
      "li",
      { class: understood && "understood" },
      icon(understood ? "check" : "info"),
      h("div", h("p", text), h("p.hint", understood ? meaning : t("manual.needs_model"))),
    ),
  );
  return rows.length > 0 && section("reading", t("manual.reading"), h("ul", rows));
}

export async function manualView() {
  let [manual, learned] = await Promise.all([call("GET", "manual"), call("GET", "learned")]);
  const box = h("textarea.page", {
    rows: 7,
    value: manual.model_text,
    "aria-label": t("nav.manual"),
    placeholder: t("manual.example"),
  });
  const sent = keepTyping(box, ownKey("manual"));
  // Unsaved text remembers the manual that it was typed over, also across a reload.
  const baseKey = ownKey("manual-base");
  let base = box.value === manual.model_text ? box.value : (recall(baseKey) ?? "");
  const rebase = () => keep(baseKey, (base = manual.model_text));
  keep(baseKey, base);
  const [state, read] = [h("p.hint"), h("div")];
  const draw = () => fill(state, box.value.trim() !== manual.model_text && t("manual.unsaved"));
  const save = async () => {
    const known = `${base}\n${box.value}`.split("\n");
    manual = await call("GET", "manual");
    const fromElsewhere = manual.model_text.split("\n").filter((line) => line && !known.includes(line));
    if (fromElsewhere.length) {
      box.value = [box.value, ...fromElsewhere].join("\n");
      box.dispatchEvent(new Event("input", { bubbles: true }));
      rebase();
      return toast(t("manual.merged"), { failed: true });
    }
    manual = await change("PUT", "manual", { model_text: box.value });
    sent();
    rebase();
    draw();
    fill(read, reading(manual));
    toast(t("common.saved"));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(save);
  };
  const forget = () =>
    askFirst(t("manual.forget_question"), t("manual.forget"), () => change("DELETE", "learned").then(redraw));
  draw();
  fill(read, reading(manual));
  const follow = async () => {
    const fresh = await call("GET", "manual");
    if (box.value.trim() !== base || fresh.model_text === base) return;
    manual = fresh;
    box.value = manual.model_text;
    sent();
    rebase();
    fill(read, reading(manual));
  };
  const view = frame(
    "manual",
    null,
    h("form", { onsubmit, oninput: draw }, box, h(".actions", state, h("button.primary", t("common.save")))),
    read,
    section(
      "learned",
      t("manual.learned"),
      learned.length
        ? [bullets(learned), button(t("manual.forget"), forget, { look: "link" })]
        : h("p.hint", t("manual.learned_none")),
    ),
  );
  return following(view, follow);
}

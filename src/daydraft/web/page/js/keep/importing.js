// Bringing data in: a chosen or dropped file, or the sample week.

import { Failure, freshId } from "../api.js";
import { button } from "../controls.js";
import { day, turn } from "../day.js";
import { sheet } from "../dialog.js";
import { fill, fold, h } from "../dom.js";
import { attempt } from "../failures.js";
import { language, t } from "../words.js";
import { change, redraw } from "./parts.js";

const COUNTS = ["added", "updated", "closed", "unchanged", "skipped"];

function summary(report) {
  const remark = ({ line, title, message }) =>
    h("li", [line && t("import.line", { line }), title, message].filter(Boolean).join(" · "));
  const counts = COUNTS.filter((name) => report[name]).map((name) =>
    t(`import.${name}`, { count: report[name] }),
  );
  return [
    h("p", counts.join(t("common.comma")) || t("import.nothing")),
    report.warnings.length > 0 && h("ul.points.hint", report.warnings.slice(0, 5).map(remark)),
    report.skips.length > 0 &&
      fold("skips", t("import.skips"), h("ul.points.hint", report.skips.map(remark))),
  ];
}

async function importFiles(files) {
  const outcomes = files.map(() => h("div", h("p.hint", t("import.reading"))));
  const done = button(t("common.done"), () => dialog.close(), { look: "primary" });
  const dialog = sheet(
    t("import.title"),
    h(
      ".fields",
      { role: "status" },
      files.map((file, at) => h("div", h("h3", file.name), outcomes[at])),
    ),
    h(".actions", done),
  );
  for (const [at, file] of files.entries()) {
    try {
      fill(outcomes[at], summary(await change("POST", `import?name=${encodeURIComponent(file.name)}`, file)));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      fill(outcomes[at], h("p.problem", error.message));
    }
  }
  redraw();
}

export function chooseFiles() {
  const picker = h("input", { type: "file", multiple: true, onchange: () => importFiles([...picker.files]) });
  picker.click();
}

export function acceptDroppedFiles() {
  const { body } = document;
  const hovering = (on) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    body.dataset.drop = t("import.drop");
    body.classList.toggle("dropping", on && Boolean(day.user));
    if (event.type === "drop" && day.user) importFiles([...event.dataTransfer.files]);
  };
  addEventListener("dragover", hovering(true));
  addEventListener("dragleave", hovering(false));
  addEventListener("drop", hovering(false));
}

export const loadSample = () =>
  attempt(async () => {
    await change("POST", `sample?language=${language}`);
    await turn({ action: "plan" }).finally(redraw);
  });

export const removeSample = () =>
  attempt(async () => {
    await change("DELETE", "sample");
    // Accepted cards outlive their tasks, so the day starts over in a new draft.
    if (day.draft)
      await turn({
        action: "plan",
        planning_brief: { raw_text: day.draft.brief },
        planner_session_id: freshId(),
        expected_revision: 0,
      });
    redraw();
  });

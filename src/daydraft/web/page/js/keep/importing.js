// Bringing data in: a chosen or dropped file, or the sample week.

import { Failure, call, freshId } from "../api.js";
import { button } from "../controls.js";
import { day, loadDay, turn } from "../day.js";
import { sheet } from "../dialog.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { toast } from "../toast.js";
import { language, t } from "../words.js";
import { ImportPreview, counts } from "./import-preview.js";
import { change, redraw } from "./parts.js";

const undo = (steps) => () =>
  attempt(async () => {
    for (let step = 0; step < steps; step++) await change("POST", "turn", { action: "undo" });
    redraw();
  });

async function importFiles(files) {
  if (!files.length) return;
  const problem = h("p.problem", { role: "alert" });
  const onchange = () => (confirm.disabled = !previews.some((preview) => preview.ready));
  let previews = files.map((file, at) => new ImportPreview(file, `file${at}`, onchange));
  const totals = {};
  let steps = 0;
  const isFirst = Boolean(document.querySelector(".first-run"));
  const run = async () => {
    confirm.disabled = true;
    try {
      for (const preview of previews.filter(({ ready }) => ready)) {
        const report = await change("POST", `import?${preview.query}`, preview.file);
        for (const name of ["added", "updated", "closed"]) totals[name] = (totals[name] ?? 0) + report[name];
        if (report.changes.length) steps++;
        previews = previews.filter((other) => other !== preview);
        preview.element.remove();
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      fill(problem, error.message);
    }
    // A file with an open question or an error stays, so that it is not passed over unseen.
    if (previews.length) onchange();
    else dialog.close();
    toast(counts(totals, "did") || t("import.no_change"), { undo: steps > 0 && !isFirst && undo(steps) });
    // The first visit ends in a first plan.
    if (isFirst && steps > 0) await attempt(() => loadDay().then(() => turn({ action: "plan" })));
    else redraw();
  };
  const confirm = button(t("import.confirm"), run, { look: "primary" });
  const cancel = button(t("common.cancel"), () => dialog.close(), { look: "quiet" });
  const sections = previews.map((preview) => preview.element);
  const dialog = sheet(t("import.title"), h(".fields", sections, problem), h(".actions", cancel, confirm));
  for (const preview of previews) await preview.load();
}

/** The files that meetings came from, each with a button that takes its meetings out. */
export function importedCalendars() {
  const list = h("ul.import-items");
  const row = ({ id, name, events }) => {
    const remove = () =>
      attempt(async () => {
        await change("DELETE", `calendars/${id}`);
        toast(t("import.meetings_removed", { name }), { undo: undo(1) });
        await draw();
      });
    const options = { look: "quiet", about: name, key: `calendar:${id}` };
    return h(
      "li",
      h("span", t("import.meetings", { name, n: events })),
      button(t("import.remove_meetings"), remove, options),
    );
  };
  const draw = async () => fill(list, (await call("GET", "calendars")).map(row));
  attempt(draw);
  return list;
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
    await loadDay();
    await turn({ action: "plan" });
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

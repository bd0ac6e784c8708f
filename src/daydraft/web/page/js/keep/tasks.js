// The list of tasks.

import { call } from "../api.js";
import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { choices, input } from "../fields.js";
import { t } from "../words.js";
import { chooseFiles } from "./importing.js";
import { blank, create, following, frame, offerUndo, pathOf } from "./parts.js";
import { addBox, factsOf, taskRow } from "./task-row.js";

const PAGE = 100;

export async function tasksView() {
  const list = h("div");
  const count = h("p.hint", { role: "status" });
  const search = input("search", "", {
    type: "search",
    "aria-label": t("tasks.search"),
    placeholder: t("tasks.search"),
  });
  const scope = choices(t("tasks.show"), "scope", "open", t("tasks.scope"));
  let [limit, latest, typing] = [PAGE, 0, 0];

  async function draw() {
    const mine = ++latest;
    const query = new URLSearchParams({
      search: search.value,
      closed: scope.querySelector(":checked").value === "all",
      limit,
    });
    const { tasks, total } = await call("GET", `tasks?${query}`);
    const isNew = !total && !search.value && !(await call("GET", "tasks?closed=true&limit=1")).total;
    if (mine !== latest) return;
    const more = () => {
      limit += PAGE;
      attempt(draw);
    };
    fill(count, t("tasks.count", { n: total }));
    fill(
      list,
      total
        ? h(
            "ul.panel",
            tasks.map((task) => taskRow(task, pathOf("tasks", task), draw)),
          )
        : blank(isNew ? "tasks" : search.value ? "tasks.found" : "tasks.open"),
      total > tasks.length && h(".actions", button(t("tasks.more"), more, { look: "quiet", key: "more" })),
    );
  }

  const adder = addBox("task", t("tasks.add"), t("tasks.example"), async (text, sent) => {
    const task = await create("tasks", { text });
    sent();
    // The list is in date order, so the new row may be out of sight: say how the words were read.
    const facts = factsOf(task).map((fact) => fact.textContent);
    await draw();
    await offerUndo([t("tasks.added", { title: task.title }), ...facts].join(" · "), draw);
  });
  adder.querySelector("input").toggleAttribute("data-first");
  const oninput = (event) => {
    // Half a word in an input method is not yet what the user is looking for.
    if (event.isComposing) return;
    clearTimeout(typing);
    typing = setTimeout(() => attempt(draw), 150);
  };
  await draw();
  const importer = button(t("import.choose"), chooseFiles, { look: "quiet", symbol: "upload" });
  const view = frame(
    "tasks",
    importer,
    adder,
    h(".filters", { oninput, oncompositionend: oninput }, scope, count, search),
    list,
  );
  return following(view, draw);
}

// The day: its heading, the box, and the draft in two columns.

import { call, download } from "../api.js";
import { button, icon, menu } from "../controls.js";
import { day, isOutdated, turn, watchDay } from "../day.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { goalsAtAGlance } from "../keep/goals.js";
import { chooseFiles, loadSample, removeSample } from "../keep/importing.js";
import { addDays, capital, clock, dayName, formatDate, t } from "../words.js";
import { act, undo } from "./actions.js";
import { capacity, leftOut, locked, outlook, risks, wishes } from "./aside.js";
import { dismissed, suggestions, wasDoneBefore } from "./cards.js";
import { checklist, later, tomorrowLink } from "./checklist.js";
import { composer } from "./composer.js";
import { changes, isHousekeeping, warnings } from "./notices.js";

const EXPORTS = { markdown: "md", ics: "ics", todotxt: "txt" };
let onScreen = null;
watchDay((what) => onScreen?.(what));

function greeting() {
  if (day.date !== day.today) return capital(dayName(day.date, day.today));
  const hour = Number(clock(day.now).slice(0, 2));
  return t(`today.greeting.${hour < 4 || hour >= 18 ? "evening" : hour < 12 ? "morning" : "afternoon"}`);
}

function heading(box) {
  const { draft, date, today } = day;
  const open = draft && !draft.checklist?.closed;
  const saveAs = ([format, ending]) => [
    t(`today.export.${format}`),
    () => attempt(() => download(`day/export?format=${format}&date=${date}`, `daydraft-${date}.${ending}`)),
  ];
  const entries = [
    open && [t("today.refresh"), () => act({ action: "plan" })],
    open && [t("today.rewrite"), box.rewriteBrief],
    date === today && [t("today.plan_tomorrow"), () => (location.hash = `today/${addDays(today, 1)}`)],
    ...Object.entries(EXPORTS).map(saveAs),
  ];
  return [
    h(
      ".words",
      h("p.eyebrow", greeting(), date !== today && [" · ", h("a", { href: "#today" }, t("today.back"))]),
      h(
        "h1",
        t("today.heading", {
          weekday: formatDate(date, { weekday: "long" }),
          date: formatDate(date, { day: "numeric", month: "long" }),
        }),
      ),
      draft?.brief && h("p.brief", t("today.brief", { text: draft.brief })),
    ),
    h(
      ".buttons",
      draft?.can_undo && button(t("common.undo"), undo, { look: "bare", symbol: "undo", key: "undo:day" }),
      draft ? menu(t("today.more"), entries, { key: "day:more" }) : date === today && tomorrowLink("quiet"),
    ),
  ];
}

function welcome() {
  const way = (name, symbol, action) =>
    h(
      "button.way",
      { type: "button", onclick: action },
      icon(symbol),
      h("strong", t(`welcome.${name}`)),
      h("span", t(`welcome.${name}_hint`)),
    );
  return h(
    ".welcome",
    h("h2", t("welcome.title")),
    h(".ways", way("import", "upload", chooseFiles), way("sample", "sun", loadSample)),
    h("p.hint", t("welcome.privacy")),
  );
}

/** The suggestions lead while the day is being chosen, and the checklist once work has begun. */
function inOrderOfUse(draft) {
  const parts = [suggestions(draft), checklist(draft)];
  const begun = draft.cards.some((card) => card.progress !== "todo" && !wasDoneBefore(card));
  return begun ? parts.reverse() : parts;
}

const sampleNote = () =>
  h("p.hint.sample", t("sample.note"), " ", button(t("sample.remove"), removeSample, { look: "link" }));

const skeleton = () =>
  h(
    ".panel.skeleton",
    { "aria-hidden": "true" },
    [1, 2, 3].map(() => h(".card", h("span"), h(".body", h("span"), h("span")))),
  );

export async function todayView() {
  const box = composer();
  const [head, news, list, side] = [
    h(".heading"),
    h(".news", { "aria-live": "polite" }),
    h(".list"),
    h(".side"),
  ];
  const view = h(".today", head, h(".middle", box.element, news, list), side);
  let goals = await call("GET", "goals");

  const draw = (what) => {
    const { draft } = day;
    box.update();
    view.classList.toggle("working", Boolean(day.working));
    if (!draft)
      fill(list, day.working ? skeleton() : day.empty ? welcome() : h("p.hint.opening", t("today.opening")));
    if (what === "working") return;
    view.classList.toggle("undrafted", !draft);
    fill(head, heading(box));
    fill(news, draft && [changes(draft), warnings(draft, (notice) => !isHousekeeping(notice))]);
    if (draft)
      fill(
        list,
        inOrderOfUse(draft),
        later(draft),
        warnings(draft, isHousekeeping),
        dismissed(draft),
        day.sample && sampleNote(),
      );
    fill(
      side,
      draft && [
        capacity(draft),
        risks(draft),
        locked(draft),
        outlook(draft),
        wishes(draft),
        leftOut(draft),
        goalsAtAGlance(goals),
      ],
    );
  };

  onScreen = async (what) => {
    draw(what);
    // Finishing a goal's step moves the goal on.
    if (what !== "day" || !goals.length || !view.isConnected) return;
    const fresh = await call("GET", "goals").catch(() => goals);
    if (JSON.stringify(fresh) === JSON.stringify(goals)) return;
    goals = fresh;
    draw("day");
  };
  draw("day");
  view.follow = async () => isOutdated() && turn({ action: "plan" });
  if (isOutdated()) act({ action: "plan" });
  return view;
}

// The day: its heading, the box, and the draft in two columns.

import { call, download } from "../api.js";
import { button, icon, menu } from "../controls.js";
import { day, isLive, isOutdated, loadDay, turn, watchDay } from "../day.js";
import { fill, h } from "../dom.js";
import { attempt } from "../failures.js";
import { goalsAtAGlance } from "../keep/goals.js";
import { removeSample } from "../keep/importing.js";
import { conflicts, loadLinks } from "../keep/links.js";
import { addDays, capital, clock, dayName, formatDate, t } from "../words.js";
import { act, undo } from "./actions.js";
import { capacity, leftOut, outlook, wishes } from "./aside.js";
import { dismissed, suggestions, wasDoneBefore } from "./cards.js";
import { checklist, later } from "./checklist.js";
import { composer } from "./composer.js";
import { firstRun } from "./first-run.js";
import { changes, isHousekeeping, isNews, outdatedSuggestions, unclosedDay, warnings } from "./notices.js";
import { questions, reply } from "./talk.js";
import { timeline } from "./timeline.js";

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
  const open = isLive();
  const label = (draft ?? day).day_label;
  const step = (name, days) =>
    h(
      "a.bare",
      { href: `#today/${addDays(date, days)}`, "aria-label": t(`today.${name}`), title: t(`today.${name}`) },
      icon(name),
    );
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
      h(
        "p.eyebrow",
        greeting(),
        label && [" · ", h("strong.special", label)],
        date !== today && [" · ", h("a", { href: "#today" }, t("today.back"))],
      ),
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
      !day.empty && [step("earlier", -1), step("later", 1)],
      draft && menu(t("today.more"), entries, { key: "day:more" }),
    ),
  ];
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

function undrafted() {
  if (day.working?.action === "plan") return skeleton();
  if (day.date < day.today) return h(".blank", h("h2", t("today.never_drafted")));
  return !day.empty && h("p.hint.opening", t("today.opening"));
}

/** Changes made elsewhere refresh the suggestions by themselves, unless that would call a model. */
function refreshIfNeeded() {
  const isNeeded = isOutdated() || (day.outdated && day.engine.engine === "rules" && isLive());
  return isNeeded && turn({ action: "plan", automatic: true });
}

const loadExtras = () => Promise.all([call("GET", "goals"), call("GET", "day/unclosed"), loadLinks()]);

export async function todayView() {
  const box = composer();
  const news = h(".news", { "aria-live": "polite" });
  const [head, setUp, list, side, rest] = [".heading", ".set-up", ".list", ".side.beside", ".side.rest"].map(
    (name) => h(name),
  );
  const view = h(".today", head, h(".middle", setUp, box.element, news, list), side, rest);
  let extras = await loadExtras();
  let column = null;

  const draw = (what) => {
    if (what === "clock") return column?.tick();
    // Drawing anew would close an open menu, or take a block out of the user's hand.
    if (view.querySelector(".menu:popover-open, .moving:not(.dropped)")) return setTimeout(draw, 200, what);
    const { draft } = day;
    const [goals, unclosed, links] = extras;
    box.update();
    view.classList.toggle("working", Boolean(day.working));
    if (!draft) fill(list, undrafted());
    if (what === "working") return;
    const isFirstRun = day.empty && !draft && day.date >= day.today;
    view.classList.toggle("undrafted", !draft);
    view.classList.toggle("first-run", isFirstRun);
    // Its form is drawn once, so that saving one field does not disturb the next.
    if (isFirstRun !== setUp.hasChildNodes()) fill(setUp, isFirstRun && firstRun());
    fill(head, heading(box));
    fill(
      news,
      reply(),
      conflicts(links, () => loadDay().then(view.follow)),
      draft && [changes(draft), questions(draft), warnings(draft, isNews)],
      outdatedSuggestions(),
      unclosedDay(unclosed.date),
    );
    if (draft)
      fill(
        list,
        inOrderOfUse(draft),
        later(draft),
        warnings(draft, isHousekeeping),
        dismissed(draft),
        day.sample && sampleNote(),
      );
    column = draft && timeline(draft);
    fill(side, draft && [capacity(draft), column.element]);
    const ahead = draft && day.date >= day.today && [leftOut(draft), outlook(draft)];
    fill(rest, ahead, draft && [wishes(draft), goalsAtAGlance(goals)]);
  };

  onScreen = draw;
  draw("day");
  view.follow = async () => {
    await refreshIfNeeded();
    const fresh = await loadExtras();
    if (JSON.stringify(fresh) === JSON.stringify(extras)) return;
    extras = fresh;
    draw("day");
  };
  attempt(refreshIfNeeded);
  return view;
}

// Starts the page, draws its header, and shows the view that the address names.

import { call, Failure, signedIn } from "./api.js";
import { button } from "./controls.js";
import { day, loadDay, markOutdated } from "./day.js";
import { fill, h, isField } from "./dom.js";
import { attempt } from "./failures.js";
import { followChanges, noteVersion } from "./follow.js";
import { goalsView } from "./keep/goals.js";
import { acceptDroppedFiles } from "./keep/importing.js";
import { manualView } from "./keep/manual.js";
import { settingsView } from "./keep/settings.js";
import { tasksView } from "./keep/tasks.js";
import { templatesView } from "./keep/templates.js";
import { reviewView } from "./review/view.js";
import { signIn } from "./signin.js";
import { applyTheme } from "./theme.js";
import { hideToast, toast } from "./toast.js";
import { todayView } from "./today/view.js";
import { weekView } from "./week/view.js";
import { browserLanguage, language, speak, t } from "./words.js";

const VIEWS = {
  today: todayView,
  week: weekView,
  review: reviewView,
  tasks: tasksView,
  templates: templatesView,
  goals: goalsView,
  manual: manualView,
  settings: settingsView,
};
const header = document.getElementById("top");
const main = document.getElementById("view");
const wordmark = () =>
  h("a.wordmark", { href: "#today" }, h("img", { src: "page/icon.svg", alt: "" }), "Daydraft");
let showing = 0;

function drawHeader(current) {
  const links = Object.keys(VIEWS).map((name) =>
    h(
      "a",
      { href: `#${name}`, "aria-current": name === current && "page", "data-key": `nav:${name}` },
      t(`nav.${name}`),
    ),
  );
  const other = button(t("nav.other_language"), () => attempt(switchLanguage), {
    look: "quiet.language",
    key: "language",
  });
  other.lang = language === "en" ? "zh" : "en";
  fill(header, wordmark(), h("nav", { "aria-label": t("nav.label") }, links), other);
}

async function switchLanguage() {
  await call("PATCH", "settings", { language: language === "en" ? "zh" : "en" });
  markOutdated();
  await show();
}

async function show() {
  const mine = ++showing;
  const [wanted, date] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "today";
  try {
    await noteVersion();
    await loadDay(name === "today" && /^\d{4}-\d\d-\d\d$/.test(date) ? date : null);
    const spoken = day.settings.language === "auto" ? browserLanguage() : day.settings.language;
    if (spoken !== language) await speak(spoken);
    const view = await VIEWS[name]();
    if (mine !== showing) return;
    drawHeader(name);
    document.title = `${t(`nav.${name}`)} · Daydraft`;
    fill(main, view);
    const isIdle = !document.querySelector("dialog[open]") && !isField(document.activeElement);
    if (isIdle && matchMedia("(pointer: fine)").matches)
      main.querySelector("[data-first]")?.focus({ preventScroll: true });
  } catch (error) {
    showFailure(error, show);
  }
}

function showFailure(error, retry) {
  if (!(error instanceof Failure)) throw error;
  if (error.code === "unauthorized") return askForToken(true);
  if (!header.hasChildNodes()) fill(header, wordmark());
  fill(
    main,
    h(
      ".narrow",
      h("h1", t("error.title")),
      h("p.lead", { role: "alert" }, error.message),
      button(t("common.retry"), retry, { look: "primary" }),
    ),
  );
}

function askForToken(refused) {
  delete day.user;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  hideToast();
  fill(header, wordmark());
  fill(main, signIn(start, refused));
}

/** A server in another zone would otherwise plan the wrong hours, or the wrong day. */
async function adoptTimeZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const offset = (timeZone) => new Date(day.now).toLocaleString("en", { timeZone });
  if (day.settings.timezone || offset(zone) === offset(day.timezone)) return;
  await call("PATCH", "settings", { timezone: zone });
  toast(t("settings.zone_adopted", { zone }));
}

async function start() {
  try {
    if ((await call("GET", "health")).tokens && !signedIn()) return askForToken(false);
    await loadDay();
    await attempt(adoptTimeZone);
  } catch (error) {
    return showFailure(error, start);
  }
  await show();
}

applyTheme();
await speak(browserLanguage());
addEventListener("hashchange", () => {
  hideToast();
  if (day.user) show().then(() => scrollTo(0, 0));
});
addEventListener("redraw", show);
addEventListener("signedout", () => askForToken(true));
addEventListener("userchanged", () => {
  askForToken(false);
  location.reload();
});
followChanges(() => main.firstElementChild, show);
acceptDroppedFiles();
await start();

// Starts the page, draws its header, and shows the view that the address names.

import { call, Failure, signedIn } from "./api.js";
import { button } from "./controls.js";
import { day, followOtherTabs, loadDay, markOutdated } from "./day.js";
import { fill, h } from "./dom.js";
import { attempt } from "./failures.js";
import { goalsView } from "./keep/goals.js";
import { acceptDroppedFiles } from "./keep/importing.js";
import { manualView } from "./keep/manual.js";
import { settingsView } from "./keep/settings.js";
import { tasksView } from "./keep/tasks.js";
import { templatesView } from "./keep/templates.js";
import { signIn } from "./signin.js";
import { applyTheme } from "./theme.js";
import { hideToast, toast } from "./toast.js";
import { todayView } from "./today/view.js";
import { browserLanguage, language, speak, t } from "./words.js";

const VIEWS = {
  today: todayView,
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
let changedElsewhere = false;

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
    await loadDay(name === "today" && /^\d{4}-\d\d-\d\d$/.test(date) ? date : null);
    const spoken = day.settings.language === "auto" ? browserLanguage() : day.settings.language;
    if (spoken !== language) await speak(spoken);
    const view = await VIEWS[name]();
    if (mine !== showing) return;
    drawHeader(name);
    document.title = `${t(`nav.${name}`)} · Daydraft`;
    fill(main, view);
    if (matchMedia("(pointer: fine)").matches) main.querySelector("[data-first]")?.focus();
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

// Failing quietly is right here: the user asked for nothing, and the next thing they do will say so.
async function catchUp() {
  if (!day.user || document.hidden) return;
  const { today } = day;
  await loadDay().catch(() => {});
  if (day.today !== today) return show();
  if (!changedElsewhere) return;
  changedElsewhere = false;
  // A view that shows what another tab can change has its own way to follow, which spares what is typed in it.
  await main.firstElementChild?.follow?.().catch(() => {});
}

applyTheme();
await speak(browserLanguage());
addEventListener("hashchange", () => {
  hideToast();
  if (day.user) show().then(() => scrollTo(0, 0));
});
addEventListener("redraw", show);
addEventListener("signedout", () => askForToken(true));
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", catchUp);
setInterval(catchUp, 60_000);
followOtherTabs(() => {
  changedElsewhere = true;
  catchUp();
});
acceptDroppedFiles();
await start();

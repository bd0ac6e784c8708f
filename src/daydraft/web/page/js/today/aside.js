// Around the cards: the day's room, the coming days, and what was left out.

import { button } from "../controls.js";
import { bullets, fold, h, loadMeter, section } from "../dom.js";
import { duration, formatDate, t } from "../words.js";
import { addAnyway } from "./actions.js";
import { explain } from "./sheets.js";

const LEFT_OUT_SHOWN = 3;

export function capacity(draft) {
  if (draft.checklist?.closed) return null;
  const { available_minutes: free, planned_minutes: planned } = draft.capacity;
  // Once the working day has ended the server no longer calls what is left an excess, and neither does the bar.
  if (!free && !draft.warnings.some((notice) => notice.code === "over_capacity"))
    return section("capacity", t("capacity.title"), h("p.hint", t("capacity.none")));
  const over = planned - free;
  const words = free > 0 && t("capacity.of", { time: duration(free) });
  const state = !free ? "none" : over > 0 ? "over" : over < 0 ? "spare" : "full";
  return section(
    "capacity",
    t("capacity.title"),
    h("p.figure", h("strong", duration(planned)), " ", words),
    loadMeter(planned, free),
    h(
      "p.hint",
      { class: state === "over" && "risk" },
      t(`capacity.${state}`, { time: duration(Math.abs(over)) }),
    ),
  );
}

export function outlook(draft) {
  const days = draft.outlook.slice(0, 7);
  if (!days.some((load) => load.due_minutes)) return null;
  const tallest = Math.max(...days.flatMap((load) => [load.free_minutes, load.due_minutes]));
  const bars = days.map((load) => {
    const isOtherMonth = load.date.slice(0, 7) !== draft.date.slice(0, 7);
    const date = isOtherMonth && formatDate(load.date, { month: "numeric", day: "numeric" });
    const values = {
      day: formatDate(load.date, { weekday: "long", day: "numeric", month: "short" }),
      due: duration(load.due_minutes),
      free: duration(load.free_minutes),
    };
    const said = t(load.at_risk ? "outlook.day_at_risk" : "outlook.day", values);
    const style = { "--free": load.free_minutes / tallest, "--due": load.due_minutes / tallest };
    return h(
      "li",
      { class: load.at_risk && "risk", title: said },
      h(".bar", { style, role: "img", "aria-label": said }, h("span.free"), h("span.due")),
      h(
        "span",
        { "aria-hidden": "true" },
        formatDate(load.date, { weekday: "short" }),
        h("small", date || Number(load.date.slice(8))),
      ),
    );
  });
  const key = (name) => h("span", { class: name }, t(`outlook.${name}`));
  return section(
    "outlook",
    t("outlook.title"),
    h("ol", bars),
    h("p.legend", key("due"), key("free"), days.some((load) => load.at_risk) && key("short")),
  );
}

export function leftOut(draft) {
  if (draft.checklist?.closed) return null;
  const rows = draft.left_out.map((item) =>
    h(
      "li",
      button(item.title, () => explain(item.ref), { look: "title", key: `why:${item.ref}` }),
      h("p.hint", item.reason),
      button(t("left_out.add"), () => addAnyway(item.ref), {
        look: "link",
        about: item.title,
        key: `add:${item.ref}`,
      }),
    ),
  );
  const rest = rows.splice(LEFT_OUT_SHOWN);
  return (
    rows.length > 0 &&
    section(
      "left-out",
      t("left_out.title"),
      h("ul", rows),
      rest.length > 0 && fold("left-out", t("left_out.more", { count: rest.length }), h("ul", rest)),
    )
  );
}

export function wishes(draft) {
  return draft.wishes.length > 0 && section("wishes", t("wishes.title"), bullets(draft.wishes));
}

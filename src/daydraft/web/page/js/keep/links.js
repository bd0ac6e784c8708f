// The linked tools: how each stands, and the user's choice where both sides changed the same thing.

import { call } from "../api.js";
import { button, icon } from "../controls.js";
import { day } from "../day.js";
import { h } from "../dom.js";
import { attempt } from "../failures.js";
import { toast } from "../toast.js";
import { dayName, t } from "../words.js";
import { change } from "./parts.js";

/** The warnings that `conflicts` says better, with buttons in place of commands. */
export const SYNC_WARNINGS = ["sync_conflict", "sync_unsent"];

const shortName = (link) => link.name.split(/[\\/]/).findLast(Boolean);

function valueInWords(value) {
  if (/^\d{4}-\d\d-\d\d/.test(value)) return `${dayName(value, day.today)} ${value.slice(11, 16)}`.trim();
  return t("links.values")[value ?? "none"] ?? value;
}

function conflict(item, link, after) {
  const values = {
    title: item.title,
    name: shortName(link),
    field: t("links.fields")[item.field],
    mine: valueInWords(item.mine),
    theirs: valueInWords(item.theirs),
  };
  const choice = (keep) =>
    button(
      t(`links.${item.kind}.${keep}`, values),
      () => attempt(() => change("POST", "links/settle", { id: item.id, keep }).then(after)),
      {
        about: item.title,
        key: `settle-${item.id}:${keep}`,
      },
    );
  return h(
    ".notice.pressing",
    { "data-code": `sync_${item.kind}` },
    icon("warn"),
    h("p", t(`links.${item.kind}.text`, values), item.cause && [" ", item.cause]),
    h(".remedy", choice("mine"), choice("theirs")),
  );
}

export const conflicts = (links, after) =>
  links.flatMap((link) => link.conflicts.map((item) => conflict(item, link, after)));

export function linkList(links, after) {
  const syncNow = async () => {
    await change("POST", "links/sync");
    await after();
    toast(t("links.synced"));
  };
  const rows = links.map((link) =>
    h(
      "li",
      h("p", link.name),
      h(
        "p.facts",
        h(
          "span.link-state",
          { class: ["conflict", "failing"].includes(link.state) && "risk" },
          t(`links.state.${link.state}`, { n: link.waiting }),
        ),
        h("span", t(link.write ? "links.both_ways" : "links.read_only")),
        h("span", t("links.read_on", { day: dayName(link.read_on, day.today) })),
      ),
      link.error && h("p.hint.risk", link.error),
    ),
  );
  return (
    rows.length > 0 && [
      h("ul.links", rows),
      conflicts(links, after),
      h(
        "div",
        button(t("links.sync"), () => attempt(syncNow), { key: "sync:now" }),
      ),
    ]
  );
}

export const loadLinks = () => call("GET", "links");

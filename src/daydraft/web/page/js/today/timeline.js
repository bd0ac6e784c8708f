// The day column: the cards' blocks among the meetings, with a line for now.

import { icon } from "../controls.js";
import { day, isLive } from "../day.js";
import { h, section } from "../dom.js";
import { attempt } from "../failures.js";
import { t } from "../words.js";
import { editBlock, editMeeting, moveBlock } from "./block-sheets.js";
import { makeMovable } from "./moving.js";
import { clockOf, minuteOf, scaleFor, spanOf, withLanes } from "./scale.js";

const TWO_LINES_PIXELS = 44;
const px = (pixels) => `${pixels}px`;

function describe({ block }, card) {
  return [
    block.parts > 1 && t("timeline.part", block),
    card?.status === "editable" && t("cards.title"),
    card && block.pinned && t("timeline.pinned"),
    ["focus", "skipped"].includes(block.kind) && t(`timeline.is_${block.kind}`),
  ].filter(Boolean);
}

function item(span, scale, status) {
  const { block, from, to, lane, lanes } = span;
  const card = day.draft.cards.find((other) => other.id === block.card_id);
  const height = scale.y(to) - scale.y(from);
  const range = (start) => `${clockOf(start)}–${clockOf(start + to - from)}`;
  const time = h("span.time", height < TWO_LINES_PIXELS ? clockOf(from) : range(from));
  const atRest = time.textContent;
  const now = minuteOf(day.now);
  const isOpen = isLive() && Boolean(card ?? block.meeting_id) && block.kind !== "away";
  const isMovable = isOpen && card?.progress !== "doing" && block.kind !== "skipped";
  const label = [block.title, range(from), ...describe(span, card)].join(t("common.comma"));
  const element = h(
    isOpen ? "button.block" : ".block",
    {
      class: [
        block.kind,
        card?.status,
        card?.progress === "doing" && "doing",
        to <= now && "past",
        height < TWO_LINES_PIXELS && "low",
      ],
      title: [label, block.reason].filter(Boolean).join("\n"),
      ...(isOpen && {
        type: "button",
        "aria-label": label,
        "aria-describedby": isMovable && "timeline-help",
        "data-key": `block:${block.card_id ?? block.meeting_id}:${block.part}`,
        onclick: () => (card ? editBlock(block, card) : editMeeting(block)),
      }),
    },
    h("span.title", card && block.pinned && icon("pin"), block.title),
    h("span.about", time, block.parts > 1 && ` · ${block.part}/${block.parts}`),
    isMovable && h("span.grip", icon("grip")),
  );
  const style = { "--top": px(scale.y(from)), "--height": px(height), "--lane": lane, "--lanes": lanes };
  const place = h("li", { style }, element);
  const show = (start) => {
    place.style.setProperty("--top", px(scale.y(start)));
    time.textContent = start === from ? atRest : range(start);
    status.textContent = start === from ? "" : range(start);
  };
  // Work cannot be put in the past. A meeting can: it may have begun early.
  const earliest = Math.max(scale.first, card ? Math.ceil((now + 1) / 5) * 5 : 0);
  const drop = (start) => attempt(() => moveBlock(block, clockOf(start)));
  if (isMovable) makeMovable(element, { from, earliest, latest: scale.last - 5, scale, show, drop });
  return place;
}

/** Focus time, time kept free and hours away lie behind the blocks. */
function band({ block, from, to }, scale) {
  const style = { "--top": px(scale.y(from)), "--height": px(scale.y(to) - scale.y(from)) };
  return h(".band", { class: block.kind, style }, block.kind !== "focus" && h("span", block.title));
}

/** Work goes over focus time and skipped meetings, so these are reached from a list below the column. */
function setAside({ block, from, to }) {
  const words = [
    h("span.time", `${clockOf(from)}–${clockOf(to)}`),
    h("span.title", block.title),
    h("span", t(`timeline.is_${block.kind}`)),
  ];
  const attributes = {
    type: "button",
    disabled: !isLive(),
    "data-key": `block:${block.meeting_id}:1`,
    onclick: () => editMeeting(block),
  };
  return h("li", h("button.quiet", { ...attributes, class: block.kind }, words));
}

function hours(scale) {
  const count = (scale.last - scale.first) / 60 + 1;
  const minutes = Array.from({ length: count }, (_, hour) => scale.first + hour * 60);
  return h(
    ".hours",
    { "aria-hidden": "true" },
    minutes.map((minute) => h("span", { style: { "--top": px(scale.y(minute)) } }, clockOf(minute))),
  );
}

/** Returns the section, and the function that moves its line for now. */
export function timeline(draft) {
  const spans = withLanes(draft.timeline.filter((block) => block.kind !== "away").map(spanOf));
  const behind = [...draft.background, ...draft.timeline.filter((block) => block.kind === "away")].map(
    spanOf,
  );
  const scale = scaleFor(spans);
  const status = h("p.unseen", { role: "status" });
  const line = h(".now", { "aria-hidden": "true" }, h("span"));
  const labels = hours(scale);
  const tick = () => {
    const now = minuteOf(day.now);
    line.hidden = day.date !== day.today || now > scale.last;
    line.style.setProperty("--top", px(now < scale.first ? -14 : scale.y(now)));
    line.firstChild.textContent = clockOf(now);
    [...labels.children].forEach((label, hour) =>
      label.classList.toggle(
        "covered",
        !line.hidden && now >= scale.first && Math.abs(scale.y(now) - scale.y(scale.first + hour * 60)) < 16,
      ),
    );
  };
  tick();
  const aside = behind.filter(({ block }) => ["focus", "skipped"].includes(block.kind));
  const shaded = behind.filter(
    ({ block, from, to }) => block.kind !== "skipped" && scale.y(to) > scale.y(from),
  );
  const element = section(
    "timeline",
    t("timeline.title"),
    h(
      ".column",
      { style: { "--height": px(scale.y(scale.last)) } },
      labels,
      shaded.map((span) => band(span, scale)),
      h(
        "ol",
        spans.map((span) => item(span, scale, status)),
      ),
      line,
    ),
    aside.length > 0 && h("ul.set-aside", aside.map(setAside)),
    isLive() &&
      spans.length > 0 &&
      h(
        "p.hint",
        { id: "timeline-help" },
        t(matchMedia("(pointer: coarse)").matches ? "timeline.help_touch" : "timeline.help"),
      ),
    status,
  );
  return { element, tick };
}

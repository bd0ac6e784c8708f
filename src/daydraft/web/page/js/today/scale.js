// Where times and blocks lie in the day column. Times are minutes from the midnight that starts the day.

import { day } from "../day.js";
import { clock } from "../words.js";

const PIXELS_A_MINUTE = 0.95;
const SHORTEST_PIXELS = 27;

const ofClock = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5));

export const minuteOf = (instant) =>
  (Date.parse(instant.slice(0, 10)) - Date.parse(day.date)) / 60_000 + ofClock(clock(instant));

export const clockOf = (minute) => new Date(minute * 60_000).toISOString().slice(11, 16);

/** The minute of a clock time within the user's day, which runs from rollover to rollover. */
const withinDay = (time) => ofClock(time) + (time < day.settings.day_rollover ? 1440 : 0);

export function spanOf(block) {
  const begins = ofClock(day.settings.day_rollover);
  const from = Math.max(begins, minuteOf(block.start));
  return { block, from, to: Math.max(from + 1, Math.min(begins + 1440, minuteOf(block.end))) };
}

/** The working hours and every span, in whole hours. Time is stretched where a span would be too low to read. */
export function scaleFor(spans) {
  const { day_start, day_end } = day.settings;
  const opens = withinDay(day_start);
  const closes = withinDay(day_end) + (withinDay(day_end) <= opens ? 1440 : 0);
  const first = Math.floor(Math.min(opens, ...spans.map((span) => span.from)) / 60) * 60;
  const last = Math.ceil(Math.max(closes, ...spans.map((span) => span.to)) / 60) * 60;
  const heights = Array(last - first).fill(PIXELS_A_MINUTE);
  for (const { from, to } of spans)
    for (let minute = from; minute < to; minute++)
      heights[minute - first] = Math.max(heights[minute - first], SHORTEST_PIXELS / (to - from));
  const tops = [0];
  for (const height of heights) tops.push(tops.at(-1) + height);
  return {
    first,
    last,
    y: (minute) => tops[Math.min(last, Math.max(first, minute)) - first],
    minuteAt: (y) =>
      first +
      Math.max(
        0,
        tops.findLastIndex((top) => top <= y),
      ),
  };
}

/** Spans that overlap stand side by side: each gets its `lane`, and the number of `lanes` it shares. */
export function withLanes(spans) {
  const groups = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    if (!groups.at(-1)?.some((other) => other.to > span.from)) groups.push([]);
    const taken = groups
      .at(-1)
      .filter((other) => other.to > span.from)
      .map((other) => other.lane);
    let lane = 0;
    while (taken.includes(lane)) lane++;
    groups.at(-1).push({ ...span, lane });
  }
  return groups.flatMap((group) => {
    const lanes = Math.max(...group.map((span) => span.lane)) + 1;
    return group.map((span) => ({ ...span, lanes }));
  });
}

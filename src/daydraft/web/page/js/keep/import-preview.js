// One file before it is imported: what it would change, and controls for what it cannot say itself.

import { Failure, call } from "../api.js";
import { day } from "../day.js";
import { fill, fold, h } from "../dom.js";
import { choices, field, select } from "../fields.js";
import { clock, dayName, duration, t } from "../words.js";

const COUNTS = ["added", "updated", "closed", "unchanged", "skipped"];
const SHOWN = 6;

export const counts = (report, wording) =>
  COUNTS.filter((name) => report[name])
    .map((name) => t(`import.${wording}.${name}`, { count: report[name] }))
    .join(t("common.comma"));

const note = ({ line, title, message }) =>
  h(
    "li",
    [line && t("import.line", { line }), !message.includes(title) && title, message]
      .filter(Boolean)
      .join(" · "),
  );

function item({ title, when, minutes, change, open, kind }) {
  const time = when?.length > 10 && clock(when) !== "00:00" && clock(when);
  const facts = [
    change !== "added" ? t(`import.change.${change}`) : !open && t("import.change.finished"),
    when && [dayName(when, day.today), time].filter(Boolean).join(" "),
    minutes && duration(minutes),
  ];
  const name = kind === "profile" ? t(`import.profile.${title}`) : title;
  return h("li", h("span", name), h("span.hint", facts.filter(Boolean).join(" · ")));
}

export class ImportPreview {
  /** `onchange` hears whenever `ready` may have changed. */
  constructor(file, key, onchange) {
    Object.assign(this, {
      file,
      key,
      onchange,
      options: {},
      columns: {},
      asked: new Map(),
      unread: new Map(),
      ready: false,
    });
    this.body = h(".fields", h("p.hint", t("import.reading")));
    this.element = h("section.import", h("h3", file.name), this.body);
  }

  get query() {
    const columns = Object.entries(this.columns).map(([header, name]) => ["column", `${name}=${header}`]);
    return new URLSearchParams([["name", this.file.name], ...Object.entries(this.options), ...columns]);
  }

  async load() {
    const request = (this.request = Symbol());
    this.ready = false;
    this.onchange();
    const answer = await call("POST", `import/preview?${this.query}`, this.file).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      return { error };
    });
    if (request !== this.request) return;
    if (answer.question) this.asked.set(answer.question.option, answer.question);
    if (answer.report) {
      const has = (code) => answer.report.warnings.some((warning) => warning.code === code);
      if (has("note_date")) this.asked.set("date_order", { option: "date_order", sample: this.file.name });
      this.offersReplace ||= has("newer_here");
      this.sheet = answer.report.files[0].columns;
    }
    this.ready = Boolean(answer.report);
    this.draw(answer);
    this.onchange();
  }

  draw({ report, error }) {
    // A control stays once it is answered, so that the answer can be changed.
    for (const { code, column } of report?.warnings ?? []) if (column) this.unread.set(column, code);
    const byControl = ["columns", "newer_here", "note_date"];
    const warnings =
      report?.warnings.filter(({ code, column }) => !column && !byControl.includes(code)) ?? [];
    // What is open comes first: it is what the plan will be made from.
    const changes = report?.changes.toSorted((a, b) => b.open - a.open) ?? [];
    const more = report && report.added + report.updated + report.closed - SHOWN;
    fill(
      this.body,
      [...this.asked.values()].map((question) => this.question(question)),
      error && h("p.problem", { role: "alert" }, error.message),
      report && h("p", { role: "status" }, counts(report, "will") || t("import.nothing")),
      changes.length > 0 &&
        h(
          "ul.import-items",
          changes.slice(0, SHOWN).map(item),
          more > 0 && h("li.hint", t("import.more", { count: more })),
        ),
      [...this.unread].map(([column, code]) => this.column(column, "unread", t(`import.${code}`))),
      this.offersReplace && this.pick(t("import.newer"), "replace", t("import.replace"), "false"),
      warnings.length > 0 && h("ul.points.hint", warnings.slice(0, 5).map(note)),
      warnings.length > 5 &&
        fold(
          `${this.key}-warnings`,
          t("import.more", { count: warnings.length - 5 }),
          h("ul.points.hint", warnings.slice(5).map(note)),
        ),
      Object.keys(this.sheet ?? {}).length > 0 &&
        fold(
          `${this.key}-columns`,
          t("import.columns"),
          h(
            ".import-columns",
            Object.keys(this.sheet).map((header) => this.column(header, "column")),
          ),
        ),
      report?.skips.length > 0 &&
        fold(`${this.key}-skips`, t("import.skips"), h("ul.points.hint", report.skips.map(note))),
    );
  }

  question({ option, sample, headers }) {
    if (option !== "title")
      return this.pick(t(`import.ask.${option}`, { sample }), option, t(`import.${option}`));
    const chosen = Object.keys(this.columns).find((header) => this.columns[header] === "title") ?? "";
    const options = {
      "": t("import.choose_column"),
      ...Object.fromEntries(headers.map((name) => [name, name])),
    };
    const onchange = ({ target }) => target.value && this.assign(target.value, "title");
    return field(
      t("import.ask.title"),
      select("title", chosen, options, { onchange, "data-key": `title:${this.key}` }),
    );
  }

  pick(label, option, answers, otherwise) {
    const control = choices(label, `${this.key}-${option}`, this.options[option] ?? otherwise, answers);
    for (const input of control.querySelectorAll("input")) input.dataset.key = `${input.name}:${input.value}`;
    control.addEventListener("change", ({ target }) => {
      this.options[option] = target.value;
      this.load();
    });
    return control;
  }

  column(header, place, hint) {
    const now = this.columns[header] ?? (this.sheet[header] || "ignore");
    const options = {
      ...t("import.field"),
      ...(now in t("import.field") ? {} : { [now]: t("import.other_field") }),
    };
    const onchange = ({ target }) => this.assign(header, target.value);
    return field(
      header,
      select(header, now, options, { onchange, "data-key": `${place}:${this.key}:${header}` }),
      hint,
    );
  }

  assign(header, name) {
    const others = Object.entries(this.columns).filter(([, given]) => given !== name || name === "ignore");
    this.columns = { ...Object.fromEntries(others), [header]: name };
    this.load();
  }
}

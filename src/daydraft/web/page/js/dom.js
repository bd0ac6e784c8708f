// Building elements. Text only ever becomes text nodes, so nothing a user or a model wrote is parsed.

const PROPERTIES = new Set(["value", "checked", "selected"]);

/** h("button.quiet", { onclick }, "Text"). The attributes are optional; empty children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes);
  element.append(...present(rest));
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...present([value]));
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (PROPERTIES.has(name)) element[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
}

/** Replace what an element holds. Focus stays on the same `data-key`, or moves to what took its place. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const keyed = (prefix = "") =>
    [...parent.querySelectorAll("[data-key]")].filter((e) => e.dataset.key.startsWith(prefix));
  const kind = focused && `${focused.split(":")[0]}:`;
  const place = focused && keyed(kind).indexOf(document.activeElement);
  parent.replaceChildren(...present(children));
  if (!focused) return;
  const same = keyed().find((element) => element.dataset.key === focused);
  // Never to a button of another kind, where a second Enter would do something else.
  const next = same ?? keyed(kind)[place] ?? keyed(kind).at(-1) ?? Object.assign(parent, { tabIndex: -1 });
  next.focus({ preventScroll: true });
}

export const isField = (element) =>
  element.matches("textarea, select, input:not([type=radio], [type=checkbox])");

const unfolded = new Set();

/** A disclosure that stays as the user left it when its section is drawn again. */
export function fold(key, summary, ...children) {
  const ontoggle = (event) => (event.target.open ? unfolded.add(key) : unfolded.delete(key));
  return h(
    "details.fold",
    { open: unfolded.has(key), ontoggle },
    h("summary", { "data-key": `fold:${key}` }, summary),
    children,
  );
}

export function section(name, title, ...children) {
  return h(
    `section.${name}`,
    { "aria-labelledby": `${name}-title` },
    h("h2", { id: `${name}-title` }, title),
    children,
  );
}

export function meter(share, label) {
  const style = { "--share": Math.min(1, share || 0) };
  return h(".meter", { role: "img", "aria-label": label }, h("span", { style }));
}

/** Planned minutes against free ones, with the excess set off. The figures stand beside it as text. */
export function loadMeter(planned, free) {
  const bar = (selector, minutes) => h(selector, { style: { "--share": minutes / Math.max(free, planned) } });
  return h(
    ".meter",
    { "aria-hidden": "true" },
    free > 0 && planned > 0 && bar("span", Math.min(planned, free)),
    planned > free && bar("span.over", planned - free),
  );
}

export const bullets = (lines) => h("ul.points", ...lines.map((line) => h("li", line)));

// Buttons and their icons.

import { h } from "./dom.js";

const ICONS = {
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  edit: "M4 16l.8-3.4 8.4-8.4a1.8 1.8 0 0 1 2.6 2.6l-8.4 8.4zM12 5.5l2.5 2.5",
  more: "M4.5 10h.5M9.75 10h.5M15 10h.5",
  onward: "M4.5 10h11M11.5 6l4 4-4 4",
  earlier: "M12 5l-5 5 5 5",
  later: "M8 5l5 5-5 5",
  pin: "M7.5 3.5h5l-.5 5 2.5 3h-9l2.5-3zM10 11.5v5",
  grip: "M6 8h8M6 12h8",
  flag: "M5.5 17V3.5M5.5 4h9l-2 3.2 2 3.3h-9",
  play: "M7 5l8 5-8 5z",
  plus: "M10 4.5v11M4.5 10h11",
  undo: "M7.5 4.5L4 8l3.5 3.5M4 8h8a4 4 0 0 1 0 8H9",
  warn: "M10 3.5l7.5 13h-15zM10 8.5v3.5M10 14.2v.1",
  info: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM10 9.5V13.5M10 6.7v.1",
  calendar: "M4 5.5h12V16H4zM4 9h12M7 3.5v3M13 3.5v3",
  upload: "M10 13V4M6.5 7.5L10 4l3.5 3.5M4 13v3h12v-3",
  sun: "M5.5 13.5a4.5 4.5 0 0 1 9 0M2.5 13.5h15M7 16.5h6M10 4v2M3.8 6.8l1.4 1.4M16.2 6.8l-1.4 1.4",
};

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * `look` is a class: primary, soft, quiet, link or bare (the icon alone). `about` names the row the
 * button belongs to, for screen readers, and `key` keeps the focus on it across a redraw.
 */
export function button(label, action, { look = "soft", symbol, about, key } = {}) {
  const bare = look.startsWith("bare");
  const attributes = {
    type: "button",
    title: bare ? label : null,
    "aria-label": about ? `${label}: ${about}` : bare ? label : null,
    "data-key": key,
    // Rows move up when one leaves, so the second half of a double click would hit the next row.
    onclick: (event) => event.detail === 2 || action(event),
  };
  return h(`button.${look}`, attributes, symbol && icon(symbol), !bare && h("span", label));
}

/** A "more" button with a short list of [label, action] pairs. */
export function menu(label, entries, options) {
  const choose = (action) => () => {
    list.hidePopover();
    action();
  };
  const items = entries
    .filter(Boolean)
    .map(([text, action]) => button(text, choose(action), { look: "quiet" }));
  const list = h(".menu", { popover: true }, items);
  const place = () => {
    const box = opener.getBoundingClientRect();
    const upward = box.bottom + items.length * 44 > innerHeight;
    const width = document.documentElement.clientWidth;
    if (box.left < width / 2) list.style.left = `${box.left}px`;
    else list.style.right = `${width - box.right}px`;
    list.style.top = `${scrollY + (upward ? box.top : box.bottom)}px`;
    list.classList.toggle("upward", upward);
  };
  const opener = button(label, place, { look: "bare", symbol: "more", ...options });
  opener.popoverTargetElement = list;
  return [opener, list];
}

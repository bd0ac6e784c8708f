// One short message at the foot of the window, with a way back where there is one.

import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

const region = document.getElementById("toast");
let timer;

export function hideToast() {
  fill(region);
}

function hideUnlessInUse() {
  if (region.matches(":hover, :focus-within")) timer = setTimeout(hideUnlessInUse, 2000);
  else hideToast();
}

export function toast(message, { undo, retry, note, failed = false } = {}) {
  const offer = (label, action) =>
    action &&
    button(
      label,
      () => {
        hideToast();
        action();
      },
      { look: "link" },
    );
  const close = failed && button(t("common.close"), hideToast, { look: "bare", symbol: "close" });
  fill(
    region,
    h(
      ".toast",
      { class: failed && "failed" },
      h("div", h("p", message), note && h("p.note", note)),
      offer(t("common.undo"), undo),
      offer(t("common.retry"), retry),
      close,
    ),
  );
  clearTimeout(timer);
  if (!failed) timer = setTimeout(hideUnlessInUse, undo || note ? 7000 : 4000);
}

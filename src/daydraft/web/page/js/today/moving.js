// Moving a block in the day column: by mouse, by its grip on a touch screen, or by the arrow keys.

const DRAG_STEP = 5;
const KEY_STEP = 15;
const SLIP_PIXELS = 4;
const KEY_PAUSE_MS = 700;

/** `show` hears each time that the block passes, and `drop` the one where it is left. */
export function makeMovable(element, { from, earliest, latest, scale, show, drop }) {
  let [at, grabbed, dragged, pause] = [from, null, false, 0];

  function moveTo(minute) {
    at = Math.max(earliest, Math.min(latest, minute));
    element.classList.add("moving");
    show(at);
  }

  function putBack() {
    clearTimeout(pause);
    [at, grabbed] = [from, null];
    element.classList.remove("moving", "dropped");
    show(from);
  }

  async function release() {
    clearTimeout(pause);
    [grabbed, pause] = [null, 0];
    // A move that holds draws the column anew, so putting the block back shows only after a refusal.
    element.classList.add("dropped");
    if (at !== from) await drop(at);
    putBack();
  }

  element.addEventListener("pointerdown", (event) => {
    dragged = false;
    // A finger anywhere else on the block scrolls the page.
    if (event.button !== 0 || (event.pointerType === "touch" && !event.target.closest(".grip"))) return;
    grabbed = event.pageY;
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (grabbed === null || (!dragged && Math.abs(event.pageY - grabbed) < SLIP_PIXELS)) return;
    dragged = true;
    moveTo(Math.round(scale.minuteAt(scale.y(from) + event.pageY - grabbed) / DRAG_STEP) * DRAG_STEP);
  });
  element.addEventListener("pointerup", () => grabbed !== null && release());
  element.addEventListener("pointercancel", putBack);
  element.addEventListener("blur", () => pause && release());
  element.addEventListener(
    "click",
    (event) => dragged && event.detail && event.stopImmediatePropagation(),
    true,
  );
  element.addEventListener("keydown", (event) => {
    const step = event.shiftKey ? DRAG_STEP : KEY_STEP;
    const next = { ArrowUp: Math.ceil(at / step) - 1, ArrowDown: Math.floor(at / step) + 1 }[event.key];
    if (next !== undefined) {
      moveTo(next * step);
      clearTimeout(pause);
      pause = setTimeout(release, KEY_PAUSE_MS);
    } else if (event.key === "Enter" && at !== from) release();
    else if (event.key === "Escape") putBack();
    else return;
    event.preventDefault();
  });
}

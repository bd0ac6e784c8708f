// Light, dark, or as the system has it. The choice belongs to the browser, not to the user's settings.

import { keep, recall } from "./memory.js";

export const theme = () => recall("theme") ?? "system";

export function applyTheme(chosen = theme()) {
  keep("theme", chosen, { shared: true });
  document.documentElement.dataset.theme = chosen;
}

// What the browser keeps: the token, the theme, and text that was not sent yet.

/** This tab's own value comes first, so that two tabs do not overwrite each other's typing. */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`daydraft.${key}`) ?? localStorage.getItem(`daydraft.${key}`));
  } catch {
    return null;
  }
}

/** `shared` values are the same in every tab. Null forgets. */
export function keep(key, value, { shared = false } = {}) {
  try {
    if (!shared) sessionStorage.setItem(`daydraft.${key}`, JSON.stringify(value));
    if (value === null) localStorage.removeItem(`daydraft.${key}`);
    else localStorage.setItem(`daydraft.${key}`, JSON.stringify(value));
  } catch {
    // Storage can be full or forbidden; the page then works without a memory.
  }
}

export function forgetAll() {
  for (const storage of [localStorage, sessionStorage]) {
    Object.keys(storage)
      .filter((key) => key.startsWith("daydraft."))
      .forEach((key) => storage.removeItem(key));
  }
}

/** Make a text box survive a reload. Returns the function to call once its text is safely sent. */
export function keepTyping(box, key) {
  box.value = recall(key) ?? box.value;
  box.addEventListener("input", () => keep(key, box.value));
  return () => keep(key, null);
}

// The form that asks for a token.

import { call, useToken } from "./api.js";
import { fill, h } from "./dom.js";
import { field, input } from "./fields.js";
import { t } from "./words.js";

export function signIn(done, refused = false) {
  const problem = h("p.problem", { role: "alert" }, refused && t("signin.refused"));
  const secret = input("token", "", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "current-password",
  });
  const onsubmit = async (event) => {
    event.preventDefault();
    useToken(secret.value.trim());
    await call("GET", "settings").then(done, (error) => fill(problem, error.message));
  };
  queueMicrotask(() => secret.focus());
  return h(
    ".narrow",
    h("h1", t("signin.title")),
    h("p.lead", t("signin.lead")),
    h(
      "form.fields",
      { onsubmit },
      field(t("signin.token"), secret),
      problem,
      h("button.primary", t("signin.submit")),
    ),
    h("p.hint", t("signin.hint"), " ", h("code", "daydraft token create")),
  );
}

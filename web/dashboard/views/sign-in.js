// Signing in with the admin key.
import { Problem, signInWithKey } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { explain } from "../lib/feedback.js";
import { field, form, submitButton, tick } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";

/**
 * @param {unknown} refusal Of an earlier try, if any. @param {() => void} signedIn
 * @param {string | null} ticket Null, unless this is the way to the door. Empty if that is without a ticket.
 */
export function signInView(refusal, signedIn, ticket) {
  const key = h("input", { id: "key", type: "password", required: true, autocomplete: "current-password" });
  // A camera app opens each ticket in a new tab, which would ask for the key each time.
  const stay = h("input", { type: "checkbox", checked: Boolean(ticket) });
  const note = h("div", { role: "alert" });
  const refused = (/** @type {unknown} */ error) => note.replaceChildren(h("div", { class: "note bad" }, icon("alert"), reason(error)));
  const submit = () => {
    note.replaceChildren();
    return signInWithKey(key.value.trim(), stay.checked).then(signedIn, (error) => {
      refused(error);
      key.select();
    });
  };
  if (refusal) refused(refusal);
  return h(
    "section",
    { class: "card stack", id: "sign-in" },
    h("img", { src: "admin/icon.svg", alt: "", width: 44, height: 44 }),
    pageHead(t("sign_in.title"), t(ticket ? "sign_in.ticket" : "sign_in.help")),
    form([field(t("sign_in.key"), key, t("sign_in.key_help")), ticket !== null && tick(t("sign_in.stay"), stay), note], [submitButton(t("sign_in.submit"))], submit),
  );
}

/** @param {unknown} error */
function reason(error) {
  if (!(error instanceof Problem)) return explain(error);
  if (error.code === "slow_down") return t("sign_in.wait", { seconds: error.retryAfter });
  if (error.code === "forbidden") return t("sign_in.shop_key");
  return error.code === "unauthorized" ? t("sign_in.wrong") : explain(error);
}

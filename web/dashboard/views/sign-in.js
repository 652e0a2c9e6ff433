// Signing in, with an e-mail address and a password or with the admin key.
/** @import { Child } from "../lib/dom.js" */
import { Problem, keepSession, postSignedOut, signInWithKey } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { explain } from "../lib/feedback.js";
import { field, form, submitButton, tick } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { button, pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { codeInput, passwordInput } from "../team/fields.js";

/**
 * `enter` gives false if it needs more from the person. `refused` gives its own words for an error, if it has any.
 * @typedef {{fields: Child[], enter: (stay: boolean) => Promise<boolean>, refused: (error: Problem) => string | undefined}} Way
 */

/**
 * @param {unknown} refusal Of an earlier try, if any. @param {() => void} signedIn
 * @param {string | null} ticket Null, unless this is the way to the door. Empty if that is without a ticket.
 */
export function signInView(refusal, signedIn, ticket) {
  // A camera app opens each ticket in a new tab, which would ask to sign in each time.
  const stay = h("input", { type: "checkbox", checked: Boolean(ticket) });
  const [note, body] = [h("div", { role: "alert" }), h("div", { class: "stack" })];

  /** @param {boolean} hasKey @param {unknown} [earlier] */
  function draw(hasKey, earlier) {
    const way = hasKey ? withKey() : withPassword();
    const refused = (/** @type {unknown} */ error) => note.replaceChildren(h("div", { class: "note bad" }, icon("alert"), (error instanceof Problem && way.refused(error)) || explain(error)));
    const submit = () => {
      note.replaceChildren();
      return way.enter(stay.checked).then((isIn) => isIn && signedIn(), refused);
    };
    note.replaceChildren();
    body.replaceChildren(
      form([...way.fields, ticket !== null && tick(t("sign_in.stay"), stay), note], [submitButton(t("sign_in.submit"))], submit),
      button(t(hasKey ? "sign_in.use_password" : "sign_in.use_key"), () => draw(!hasKey), { class: "plain" }),
      hasKey ? "" : h("details", {}, h("summary", {}, t("sign_in.lost")), h("p", { class: "help" }, t("sign_in.lost_help"))),
    );
    body.querySelector("input")?.focus();
    if (earlier) refused(earlier);
  }

  // Only a link with a key is refused with these before anything is typed.
  draw(refusal instanceof Problem && ["unauthorized", "forbidden", "slow_down"].includes(refusal.code), refusal);
  return entrance(pageHead(t("sign_in.title"), t(ticket ? "sign_in.ticket" : "sign_in.help")), body);
}

/** The card of a page that comes before a session. @param {Child[]} content */
export const entrance = (...content) => h("section", { class: "card stack", id: "sign-in" }, h("img", { src: "admin/icon.svg", alt: "", width: 44, height: 44 }), content);

/** @returns {Way} */
function withPassword() {
  const email = h("input", { type: "email", required: true, autocomplete: "username" });
  const [password, code] = [passwordInput("password"), codeInput()];
  const codeField = field(t("account.code"), code, t("sign_in.code_help"));
  const askCode = (/** @type {boolean} */ asks) => (codeField.hidden = code.disabled = !asks);
  askCode(false);
  email.oninput = () => askCode(false);
  return {
    fields: [field(t("member.email"), email), field(t("account.password"), password), codeField],
    async enter(stay) {
      try {
        await keepSession(await postSignedOut("v1/admin/sign-in", { email: email.value, password: password.value, code: code.disabled ? undefined : code.value }), stay);
        return true;
      } catch (error) {
        if (!(error instanceof Problem && error.code === "code_required")) throw error;
        askCode(true);
        code.focus();
        return false;
      }
    },
    refused(error) {
      (error.field === "code" ? code : password).select();
      if (error.field === "code") return t("sign_in.wrong_code");
      return { unauthorized: t("sign_in.wrong_password"), slow_down: t("sign_in.wait_password", { seconds: error.retryAfter }), session_kept: t("sign_in.session_kept") }[error.code];
    },
  };
}

/** @returns {Way} */
function withKey() {
  const key = h("input", { id: "key", type: "password", required: true, autocomplete: "current-password" });
  return {
    fields: [field(t("sign_in.key"), key, t("sign_in.key_help"))],
    enter: (stay) => signInWithKey(key.value.trim(), stay).then(() => true),
    refused(error) {
      key.select();
      return { unauthorized: t("sign_in.wrong"), forbidden: t("sign_in.shop_key"), slow_down: t("sign_in.wait", { seconds: error.retryAfter }) }[error.code];
    },
  };
}

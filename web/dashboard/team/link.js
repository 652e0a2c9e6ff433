// Using a one-time link: the first owner's, an invitation, or a reset.
import { Problem, keepSession, postSignedOut } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, form, submitButton } from "../lib/forms.js";
import { button, pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { entrance } from "../views/sign-in.js";
import { hiddenUsername, newPassword } from "./fields.js";
import { loaded } from "./parts.js";

/** @param {string} token @param {(hash: string) => void} leave */
export function linkView(token, leave) {
  return entrance(
    loaded(async () => {
      try {
        return passwordForm(token, await postSignedOut("v1/admin/links/read", { token }), leave);
      } catch (error) {
        if (!(error instanceof Problem && error.code === "not_found")) throw error;
        return [pageHead(t("link.dead"), t("link.dead_help")), button(t("sign_in.submit"), () => leave("#/"), { class: "primary" })];
      }
    }),
  );
}

/** @param {string} token @param {{name: string | null, email: string | null, role: string}} person @param {(hash: string) => void} leave */
function passwordForm(token, person, leave) {
  const isFirst = person.email === null;
  const name = h("input", { name: "name", required: true, autocomplete: "name" });
  const email = h("input", { name: "email", type: "email", required: true, autocomplete: "username" });
  const password = newPassword();
  const submit = async () => {
    const body = { token, password: password.input.value, ...(isFirst && { name: name.value, email: email.value }) };
    await keepSession(await postSignedOut("v1/admin/links/use", body), false);
    leave(isFirst ? "#/setup/shop" : "#/");
  };
  if (person.email === null) {
    const fields = [field(t("link.your_name"), name), field(t("member.email"), email, t("link.email_help")), password.fields];
    return [pageHead(t("link.first"), t("link.first_help")), form(fields, [submitButton(t("link.create"))], submit)];
  }
  const help = t("link.help", { email: person.email, role: t(`role.${person.role}`) });
  return [pageHead(t("link.hello", { name: person.name ?? "" }), help), form([hiddenUsername(person.email), password.fields], [submitButton(t("link.submit"))], submit)];
}

// One's own account: the password, and the second factor.
/** @import { User } from "../lib/api.js" */
import { call, keepSession, ownAccount, readAccess } from "../lib/api.js";
import { svg } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field } from "../lib/forms.js";
import { button, card, pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { codeInput, hiddenUsername, newPassword, passwordInput } from "./fields.js";
import { copyField, loaded, mark } from "./parts.js";

const PATH = "v1/admin/account";

export function accountView() {
  return loaded(async (reload) => {
    await readAccess();
    const user = /** @type {User} */ (ownAccount());
    const isOn = user.has_second_factor;
    const toggle = isOn ? button(t("account.turn_off"), () => removeFactor(user, reload), { class: "grave" }) : button(t("account.turn_on"), () => addFactor(user, reload));
    return [
      pageHead(t("account.title"), [user.name, user.email, t(`role.${user.role}`)].join(" · ")),
      card({ title: t("account.password"), help: t("account.change_help"), tools: [button(t("account.change"), () => changePassword(user))] }),
      card({ title: t("account.factor"), help: t("account.factor_help"), id: "second-factor", tools: [isOn ? mark("good", t("account.on")) : mark("", t("account.off")), toggle] }),
    ];
  });
}

/** @param {User} user */
function currentPassword({ email }) {
  const input = passwordInput("current_password");
  return { fields: [hiddenUsername(email), field(t("account.current"), input)], body: () => ({ current_password: input.value }) };
}

/** @param {User} user */
function changePassword(user) {
  const [current, password] = [currentPassword(user), newPassword()];
  ask({ title: t("account.change"), help: t("account.change_help"), confirm: t("save") }, [...current.fields, ...password.fields], async () => {
    await keepSession(await call("PUT", `${PATH}/password`, { body: { ...current.body(), password: password.input.value } }));
    toast(t("account.changed"));
  });
}

/** @param {User} user @param {() => Promise<void>} reload */
function addFactor(user, reload) {
  const current = currentPassword(user);
  ask({ title: t("account.factor"), confirm: t("account.continue") }, current.fields, async () => {
    const { secret, qr_path, qr_size } = await call("POST", `${PATH}/second-factor`, { body: current.body() });
    const picture = svg("svg", { class: "factor-code", viewBox: `-4 -4 ${qr_size + 8} ${qr_size + 8}`, role: "img", "aria-label": t("account.qr") }, svg("path", { d: qr_path }));
    const code = codeInput();
    const fields = [picture, copyField(t("account.secret"), secret).element, field(t("account.code"), code, t("sign_in.code_help"))];
    ask({ title: t("account.factor"), help: t("account.scan"), confirm: t("account.turn_on") }, fields, async () => {
      await call("POST", `${PATH}/second-factor/confirm`, { body: { code: code.value } });
      await reload();
    });
    code.focus({ preventScroll: true });
  });
}

/** @param {User} user @param {() => Promise<void>} reload */
function removeFactor(user, reload) {
  const current = currentPassword(user);
  ask({ title: t("account.turn_off_ask"), help: t("account.turn_off_help"), confirm: t("account.turn_off"), grave: true }, current.fields, async () => {
    await call("POST", `${PATH}/second-factor/remove`, { body: current.body() });
    await reload();
  });
}

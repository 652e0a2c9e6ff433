// The dialog that adds a channel or a payment method, or replaces its settings.
/** @import { Connection, Page } from "./connections.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field } from "../lib/forms.js";
import { t } from "../lib/words.js";
import { copyField, note, showOnce } from "../team/parts.js";
import { controlOf } from "./controls.js";
import { CHANNEL_FIELDS, KINDS, hasWebhook, pathOf } from "./kinds.js";

/** @param {Page} page @param {string} kind @param {Connection} [old] */
export function editConnection({ group, shop, names, reload }, kind, old) {
  const { fields, name: usualName } = KINDS[group][kind];
  const name = nameInput(old?.name ?? freeName(usualName, names), old ? [] : names);
  const specs = [...fields.map((spec) => ({ spec, path: `${kind}.${spec.path}` })), ...(group === "channels" ? CHANNEL_FIELDS : []).map((spec) => ({ spec, path: spec.path }))];
  const controls = specs.map(({ spec, path }) => ({ spec, path, ...controlOf(path, spec, path.split(".").reduce((at, key) => at?.[key], old?.settings)) }));
  const elements = (/** @type {boolean} */ rare) => controls.filter(({ spec }) => Boolean(spec.rare) === rare).map(({ element }) => element);
  const more = h("details", {}, h("summary", {}, t("connect.more")), h("div", { class: "stack" }, !old && field(t("connect.id"), name, t("connect.id.help")), elements(true)));
  const content = [
    old && fields.some(({ secret }) => secret) && note("info", t("connect.secrets_again")),
    ...(hasWebhook(kind) ? webhookAddress(shop.in_force.public_url ?? "", kind, name) : []),
    ...elements(false),
    (!old || elements(true).length > 0) && more,
  ];
  const dialog = ask({ title: t(`via.${kind}`), help: t(`via.${kind}.how`), confirm: t("save") }, content, async () => {
    const body = { [kind]: {} };
    for (const { path, value } of controls) put(body, path.split("."), await value());
    const { secret } = await call("PUT", pathOf(group, name.value), { body }).catch((error) => {
      more.open ||= [...more.querySelectorAll("input")].some((input) => input.name === error.field);
      throw error;
    });
    if (secret) showWebhookSecret(name.value, secret);
    else toast(t("connect.saved"));
    await reload();
  });
  dialog.classList.add("tall");
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  requirePasswordOfUser(dialog);
}

/** @param {string} name @param {string} secret */
export const showWebhookSecret = (name, secret) => showOnce({ title: name, help: t("connect.secret_help"), label: t("rotation.secret") }, secret);

/** Saving under a name that is taken would replace the other. @param {string} value @param {string[]} taken */
function nameInput(value, taken) {
  const input = h("input", { name: "name", required: true, maxlength: 64, pattern: "[A-Za-z0-9_\\-]+", autocomplete: "off", autocapitalize: "none", value });
  input.addEventListener("input", () => input.setCustomValidity(taken.includes(input.value) ? t("connect.id.taken") : ""));
  return input;
}

/** @param {string} usual @param {string[]} taken */
function freeName(usual, taken) {
  let name = usual;
  for (let count = 2; taken.includes(name); count++) name = `${usual}-${count}`;
  return name;
}

/** The provider gives its secret only once it has this address. @param {string} publicUrl @param {string} kind @param {HTMLInputElement} name */
function webhookAddress(publicUrl, kind, name) {
  const address = () => `${publicUrl}/v1/payments/${name.value}/webhook`;
  const { element, input } = copyField(t("connect.webhook_url"), address(), t(`via.${kind}.events`));
  name.addEventListener("input", () => (input.value = address()));
  return [!publicUrl.startsWith("https:") && note("warn", t("connect.needs_https")), element];
}

/** The old password is not kept, so saving without one would break the sign-in unseen. @param {HTMLElement} dialog */
function requirePasswordOfUser(dialog) {
  const [user, password] = ["username", "password"].map((key) => dialog.querySelector(/** @type {"input"} */ (`input[name$=".${key}"]`)));
  if (!user || !password) return;
  user.oninput = () => (password.required = user.value.trim() !== "");
  password.required = user.value !== "";
}

/** @param {Record<string, any>} object @param {string[]} path @param {unknown} value */
function put(object, [key, ...rest], value) {
  if (value === undefined) return;
  if (rest.length) put((object[key] ??= {}), rest, value);
  else object[key] = value;
}

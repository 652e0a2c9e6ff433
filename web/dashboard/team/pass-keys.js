// The key that signs passes, and its rotation.
import { call, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, tick } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { t, time } from "../lib/words.js";
import { loaded, mark } from "./parts.js";

/** @typedef {{kid: string, signs_from: string | null, published_until: string | null}} PassKey */

const PATH = "v1/admin/pass-keys";

export function passKeysCard() {
  return loaded(async (reload) => {
    /** @type {{data: PassKey[]}} */
    const { data } = await read(PATH);
    // The first key listed has always begun to sign, whatever this device's clock says.
    const signer = Math.max(0, data.findLastIndex(({ signs_from }) => Date.parse(signs_from ?? "") <= Date.now()));
    const stateOf = (/** @type {PassKey} */ key, /** @type {number} */ index) => {
      if (index === signer) return mark("good", t("pass_key.signs"));
      return h("span", { class: "help" }, index > signer ? t("pass_key.from", { time: time(key.signs_from ?? "") }) : t("pass_key.until", { time: time(key.published_until ?? "") }));
    };
    const list = h("ul", { class: "remarks" }, data.map((key, index) => h("li", { class: "spread" }, h("code", {}, key.kid), stateOf(key, index))));
    return [card({ title: t("pass_key.title"), help: t("pass_key.help"), id: "pass-keys", tools: [button(t("pass_key.rotate"), () => rotate(reload))] }, list)];
  });
}

/** @param {() => Promise<void>} reload */
function rotate(reload) {
  const atOnce = h("input", { type: "checkbox" });
  const leaked = h("div", {}, tick(t("pass_key.leaked"), atOnce), h("small", {}, t("pass_key.leaked_help")));
  ask({ title: t("pass_key.ask"), help: t("pass_key.rotate_help"), confirm: t("pass_key.rotate") }, [leaked], () => call("POST", PATH, { body: { at_once: atOnce.checked } }).then(reload));
}

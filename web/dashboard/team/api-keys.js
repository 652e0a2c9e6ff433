// Named API keys: making, rotating and removing them.
/** @import { Sale } from "../lib/types.js" */
import { call, read, readSales } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, field } from "../lib/forms.js";
import { button, card, empty, table } from "../lib/parts.js";
import { t, time } from "../lib/words.js";
import { salesChoice, salesText, someOf } from "./fields.js";
import { loaded, showOnce } from "./parts.js";

/** @typedef {{id: number, name: string, scopes: string[], sales: string[] | null, made_at: string, previous_until: string | null}} ApiKey */

const PATH = "v1/admin/keys";
const SCOPES = ["view", "shop", "door", "support", "manage", "export", "delete", "setup"];

export function apiKeysCard() {
  return loaded(async (reload) => {
    /** @type {[{data: ApiKey[]}, Sale[]]} */
    const [{ data }, sales] = await Promise.all([read(PATH), readSales()]);
    const add = button(t("api_key.make"), () => make(sales, reload), { icon: "plus", class: "primary" });
    const headings = [t("member.name"), t("api_key.scopes"), t("sales.title"), t("api_key.made")];
    const list = data.length ? table(headings, data.map((key) => row(key, sales, reload))) : empty("key", t("api_key.none"));
    return [card({ title: t("api_key.title"), help: t("api_key.help"), id: "api-keys", tools: [add] }, list)];
  });
}

/** @param {ApiKey} key @param {Sale[]} sales @param {() => Promise<void>} reload */
function row(key, sales, reload) {
  const { name, previous_until } = key;
  const [path, small] = [`${PATH}/${key.id}`, { class: "small", about: name }];
  const rotate = () =>
    ask({ title: t("rotation.ask", { name }), help: t("api_key.rotate_help"), confirm: t("rotation.begin") }, [], async () => {
      showSecret(await call("POST", `${path}/rotation`));
      await reload();
    });
  const finish = () => ask({ title: t("rotation.finish_ask"), help: t("rotation.finish_help"), confirm: t("rotation.finish"), grave: true }, [], () => call("DELETE", `${path}/rotation`).then(reload));
  const remove = () => ask({ title: t("team.remove_ask", { name }), help: t("api_key.remove_help"), confirm: t("team.remove"), grave: true }, [], () => call("DELETE", path).then(reload));
  return {
    key: String(key.id),
    cells: [
      [h("strong", {}, name), previous_until && h("small", {}, t("api_key.old_until", { time: time(previous_until) }))],
      key.scopes.map((scope) => t(`scope.${scope}`)).join(", "),
      salesText(sales, key.sales),
      time(key.made_at),
    ],
    actions: [previous_until ? button(t("rotation.finish"), finish, small) : button(t("rotation.begin"), rotate, small), button(t("team.remove"), remove, { ...small, class: "small grave" })],
  };
}

/** @param {Sale[]} sales @param {() => Promise<void>} reload */
function make(sales, reload) {
  const name = h("input", { name: "name", required: true, autocomplete: "off" });
  const scopes = someOf(t("api_key.scopes"), SCOPES.map((scope) => [scope, t(`scope.${scope}`), t(`scope.${scope}.help`)]), []);
  const reach = salesChoice(sales, null);
  ask({ title: t("api_key.make"), confirm: t("api_key.confirm") }, [field(t("member.name"), name, t("api_key.name_help")), scopes.element, reach.element], async () => {
    showSecret(await call("POST", PATH, { body: { name: name.value, scopes: scopes.values(), sales: reach.value() } }));
    await reload();
  });
}

/** @param {{name: string, secret: string}} key */
const showSecret = ({ name, secret }) => showOnce({ title: name, help: t("api_key.secret_help"), label: t("rotation.secret") }, secret);

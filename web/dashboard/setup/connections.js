// The channels, or the payment methods: the state of each, and what can be added.
/** @import { Trial } from "./trial.js" */
/** @import { Shop } from "./view.js" */
import { Problem, call, read } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { ask, dialogEnd, openDialog } from "../lib/forms.js";
import { button, card, empty } from "../lib/parts.js";
import { t, time } from "../lib/words.js";
import { copyField, mark, note } from "../team/parts.js";
import { editConnection, showWebhookSecret } from "./editing.js";
import { KINDS, hasWebhook, pathOf } from "./kinds.js";
import { tryConnection } from "./trial.js";

/**
 * @typedef {object} Connection
 * @property {string} name
 * @property {string | null} kind Null if it is not in use.
 * @property {boolean} from_file
 * @property {any} settings Without the secrets. Null if it is from the file, or cannot be read.
 * @property {string | null} problem
 * @property {boolean} is_rotating
 * @property {boolean} is_failing
 * @property {Trial | null} last_test
 * @property {string | null} webhook_url
 * @property {number} sent
 * @property {number} backlog
 */

/** @typedef {{group: "channels" | "payments", shop: Shop, names: string[], reload: () => Promise<void>}} Page */

/** @param {Page["group"]} group @param {Shop} shop @param {() => Promise<void>} reload */
export async function connectionsTab(group, shop, reload) {
  /** @type {{data: Connection[]}} */
  const { data } = await read(pathOf(group));
  const page = { group, shop, reload, names: data.map(({ name }) => name) };
  const kinds = Object.keys(KINDS[group]).map((kind) =>
    h("li", {}, button(t(`via.${kind}`), () => editConnection(page, kind), { icon: "plus" }), h("small", {}, t(`via.${kind}.help`))),
  );
  const none = h("div", { class: "card whole" }, empty(group === "channels" ? "message" : "card", t(`setup.${group}.none`)));
  return [
    h("div", { id: "connections" }, data.length ? data.map((connection) => connectionCard(page, connection)) : none),
    card({ title: t(`setup.${group}.add`), help: t(`setup.${group}.help`) }, shop.can_keep_secrets ? h("ul", { class: "ways" }, kinds) : note("warn", t("connect.no_vault"))),
  ];
}

/** @param {Page} page @param {Connection} connection */
function connectionCard(page, connection) {
  const { name, from_file, settings, problem, last_test, webhook_url } = connection;
  const kind = connection.kind ?? Object.keys(KINDS[page.group]).find((known) => settings?.[known]);
  const { from, url, key, phone_number_id, subject, topic } = settings?.[kind ?? ""] ?? {};
  const about = from ?? key ?? phone_number_id ?? subject ?? topic ?? url;
  const small = { class: "small", about: name };
  const actions = [
    connection.kind && button(t(page.group === "channels" ? "trial.send" : "trial.check"), () => tryConnection(page, connection), small),
    !from_file && kind && button(t("edit"), () => editConnection(page, kind, connection), small),
    !from_file && !kind && button(t("connect.enter_again"), () => enterAgain(page, connection), small),
    !from_file && kind === "webhook" && rotationButton(page, connection),
    (!from_file || problem) && button(t("team.remove"), () => remove(page, name), { ...small, class: "small grave" }),
  ];
  return h(
    "section",
    { class: "card", "data-key": name },
    h("div", { class: "card-head" }, h("div", {}, h("h2", {}, kind ? t(`via.${kind}`) : name), kind && h("code", {}, name)), from_file && mark("info", t("setup.from_file")), stateOf(connection)),
    about && h("p", {}, String(about)),
    from_file && h("p", { class: "help" }, t("setup.from_file_help")),
    problem && note("bad", causeElement(problem)),
    connection.is_failing && note("bad", t(`setup.${page.group}.failing`)),
    connection.is_rotating && note("warn", t("connect.rotating")),
    page.group === "channels" && !problem && h("p", { class: "help" }, t("connect.figures", { sent: connection.sent, backlog: connection.backlog })),
    last_test && h("p", { class: "help" }, t("trial.last", { time: time(last_test.at) }), !last_test.works && [" ", causeElement(last_test.result)]),
    webhook_url && hasWebhook(connection.kind) && copyField(t("connect.webhook_url"), webhook_url).element,
    h("div", { class: "buttons" }, actions),
  );
}

/** @param {Connection} connection */
function stateOf({ kind, problem, is_failing, last_test, sent }) {
  if (problem && !kind) return mark("bad", t("connect.unused"));
  if (is_failing) return mark("bad", t("connect.failing"));
  if (last_test?.works === false) return mark("bad", t("trial.failed"));
  // Only a bank can say that a Pix key works.
  if (kind === "pix_key") return mark("good", t("connect.in_use"));
  return last_test || sent > 0 ? mark("good", t("connect.works")) : mark("", t("connect.untested"));
}

/** When its settings cannot be read, neither can its kind. @param {Page} page @param {Connection} connection */
function enterAgain(page, connection) {
  const choose = (/** @type {string} */ kind) => {
    dialog.close();
    editConnection(page, kind, connection);
  };
  const dialog = openDialog(t("connect.which_kind", { name: connection.name }), (close) => [
    h("div", { class: "buttons" }, Object.keys(KINDS[page.group]).map((kind) => button(t(`via.${kind}`), () => choose(kind)))),
    dialogEnd(button(t("cancel"), close)),
  ]);
}

/** @param {Page} page @param {Connection} connection */
function rotationButton({ group, reload }, { name, is_rotating }) {
  const [path, small] = [`${pathOf(group, name)}/rotation`, { class: "small", about: name }];
  const begin = () =>
    ask({ title: t("rotation.ask", { name }), help: t("connect.rotate_help"), confirm: t("rotation.begin") }, [], async () => {
      showWebhookSecret(name, (await call("POST", path)).secret);
      await reload();
    });
  const finish = () => ask({ title: t("rotation.finish_ask"), help: t("rotation.finish_help"), confirm: t("rotation.finish"), grave: true }, [], () => call("DELETE", path).then(reload));
  return is_rotating ? button(t("rotation.finish"), finish, small) : button(t("rotation.begin"), begin, small);
}

/** Asks a second time if sales use it. @param {Page} page @param {string} name */
function remove({ group, reload }, name) {
  const path = pathOf(group, name);
  ask({ title: t("team.remove_ask", { name }), help: t("connect.remove_help"), confirm: t("team.remove"), grave: true }, [], async () => {
    try {
      await call("DELETE", path);
      await reload();
    } catch (error) {
      if (!(error instanceof Problem && error.code === "sale_in_use")) throw error;
      const words = { title: t("connect.used", { name }), help: t(`setup.${group}.used`), confirm: t("connect.force"), grave: true };
      ask(words, [note("warn", causeElement(error.message))], () => call("DELETE", `${path}?force=true`).then(reload));
    }
  });
}

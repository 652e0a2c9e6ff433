// The people in the team: inviting, changing, resetting and removing them.
/** @import { User } from "../lib/api.js" */
/** @import { Sale } from "../lib/types.js" */
import { call, ownAccount, read, readSales } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, field, select } from "../lib/forms.js";
import { button, card, empty, table } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { salesChoice, salesText } from "./fields.js";
import { loaded, mark, showOnce } from "./parts.js";

const PATH = "v1/admin/users";
const ROLES = ["owner", "manager", "support", "door"];

export function membersCard() {
  return loaded(async (reload) => {
    /** @type {[{data: User[]}, Sale[]]} */
    const [{ data }, sales] = await Promise.all([read(PATH), readSales()]);
    const invite = button(t("member.invite"), () => edit(null, sales, reload), { icon: "plus", class: "primary" });
    const headings = [t("member.name"), t("member.role"), t("sales.title"), t("member.state")];
    const list = data.length ? table(headings, data.map((user) => row(user, sales, reload))) : empty("people", t("member.none"));
    return [card({ title: t("team.members"), help: t("member.help"), id: "members", tools: [invite] }, list)];
  });
}

/** @param {User} user @param {Sale[]} sales @param {() => Promise<void>} reload */
function row(user, sales, reload) {
  const isSelf = user.id === ownAccount()?.id;
  const small = { class: "small", about: user.name };
  const state = !user.has_password ? mark("warn", t("member.waiting")) : mark("good", t(user.has_second_factor ? "member.has_factor" : "member.active"));
  return {
    key: String(user.id),
    cells: [[h("strong", {}, isSelf ? t("member.you", { name: user.name }) : user.name), h("small", {}, user.email)], t(`role.${user.role}`), salesText(sales, user.sales), state],
    actions: [
      button(t("edit"), () => edit(user, sales, reload), small),
      !isSelf && button(t(user.has_password ? "member.reset" : "member.new_link"), () => reset(user, reload), small),
      !isSelf && button(t("team.remove"), () => remove(user, reload), { ...small, class: "small grave" }),
    ],
  };
}

/** @param {User | null} user Null for someone new. @param {Sale[]} sales @param {() => Promise<void>} reload */
function edit(user, sales, reload) {
  const name = h("input", { name: "name", required: true, autocomplete: "off", value: user?.name });
  const email = h("input", { name: "email", type: "email", required: true, autocomplete: "off", value: user?.email });
  const role = select({ name: "role", onchange: follow }, ROLES.map((role) => [role, t(`role.${role}`)]), user?.role ?? "support");
  const [roleHelp, reach] = [h("span"), salesChoice(sales, user?.sales ?? null)];
  function follow() {
    roleHelp.textContent = t(`role.${role.value}.help`);
    reach.element.hidden = reach.element.disabled = role.value === "owner";
  }
  follow();
  const words = user ? { title: user.name, help: t("member.edit_help"), confirm: t("save") } : { title: t("member.invite"), confirm: t("member.make_link") };
  ask(words, [field(t("member.name"), name), field(t("member.email"), email, t("member.email_help")), field(t("member.role"), role, roleHelp), reach.element], async () => {
    const body = { name: name.value, email: email.value, role: role.value, sales: role.value === "owner" ? null : reach.value() };
    const saved = await (user ? call("PUT", `${PATH}/${user.id}`, { body }) : call("POST", PATH, { body }));
    if (saved.link) showLink(saved);
    // An owner who steps down can no longer read this page.
    if (saved.id === ownAccount()?.id && saved.role !== "owner") location.hash = "#/";
    else await reload();
  });
}

/** @param {User} user @param {() => Promise<void>} reload */
function reset({ id, name, has_password }, reload) {
  const words = { title: t("member.reset_ask", { name }), help: t(has_password ? "member.reset_help" : "member.new_link_help"), confirm: t("member.make_link"), grave: has_password };
  ask(words, [], async () => {
    showLink(await call("POST", `${PATH}/${id}/reset`));
    await reload();
  });
}

/** @param {User} user @param {() => Promise<void>} reload */
function remove({ id, name }, reload) {
  ask({ title: t("team.remove_ask", { name }), help: t("member.remove_help"), confirm: t("team.remove"), grave: true }, [], () => call("DELETE", `${PATH}/${id}`).then(reload));
}

/** @param {{name: string, link: string}} user */
const showLink = ({ name, link }) => showOnce({ title: t("member.link_for", { name }), help: t("member.link_help"), label: t("member.link") }, link);

// The invites of a presale: making, importing, finding and withdrawing them.
/** @import { ImportReport, Tab, Watched } from "../lib/types.js" */
/** @import { Shop } from "./settings-fields.js" */
import { Problem, call, idempotencyKey, read } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h, redraw, save } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field, form, submitButton } from "../lib/forms.js";
import { pager } from "../lib/pager.js";
import { button, card, empty, loading, table } from "../lib/parts.js";
import { guard } from "../lib/unsaved.js";
import { number, t } from "../lib/words.js";

/** More are only in the download. */
const MAX_SHOWN_CODES = 200;

/** @typedef {{number: number, uses: number | null, used: number, person: string | null}} Invite */
/** @typedef {{number: number, code: string, link: string}} Code */

/** @param {Watched} sale @returns {Tab} */
export function invitesTab(sale) {
  const path = `${sale.path}/invites`;
  const [notice, fresh, list] = [h("div", { hidden: true }), h("div", { hidden: true }), h("div", { class: "stack" }, loading())];
  const search = h("input", { type: "search", name: "code", autocomplete: "off", autocapitalize: "none" });
  search.oninput = () => search.value || find();
  /** Every code that was made since the tab was opened. @type {Code[]} */
  const codes = [];
  let downloaded = 0;
  let [sought, readPage] = ["", pager(path, sale.refresh)];

  function find() {
    sought = search.value.trim();
    // A whole link can be pasted too.
    readPage = pager(path, sale.refresh, sought ? [["code", sought.replace(/.*[?&]invite=/, "")]] : []);
    return sale.refresh();
  }

  function download() {
    const lines = [["number", "code", "link"], ...codes.map(({ number, code, link }) => [number, code, link])];
    save(`${sale.id}-invites.csv`, new Blob([lines.map((line) => `${line.join(",")}\r\n`).join("")], { type: "text/csv" }));
    downloaded = codes.length;
  }

  /** @param {Code[]} made */
  function show(made) {
    for (const code of made) codes.push(code);
    const rows = codes.slice(-MAX_SHOWN_CODES).map(({ number: at, code, link }) => h("li", {}, h("span", {}, t("invite.number", { number: String(at) })), h("b", {}, code), h("code", {}, link)));
    const tools = [button(t("invites.download"), download, { icon: "download", class: "primary" })];
    const rest = codes.length > rows.length && h("p", { class: "help" }, t("invites.rest", { count: codes.length - rows.length }));
    fresh.replaceChildren(card({ title: t("invites.fresh"), help: t("invites.fresh.help"), id: "codes", tools }, h("ul", { class: "remarks long codes", tabindex: 0, "aria-label": t("invites.fresh") }, rows), rest));
    fresh.hidden = false;
    guard({ element: fresh, isUnsaved: () => downloaded < codes.length, help: t("invites.unsaved") });
  }

  /** @param {Invite} invite */
  function row({ number: at, uses, used, person }) {
    const name = person ?? t("invite.number", { number: String(at) });
    const withdraw = () =>
      ask({ title: t("invite.withdraw.title", { name }), help: t("invite.withdraw.help"), confirm: t("invite.withdraw"), grave: true }, [], async () => {
        await call("DELETE", `${path}/${at}`);
        toast(t("invite.withdraw.done"));
        await sale.refresh();
      });
    // A person's invite has no number of uses, and is never used up.
    const state = uses === 0 ? "withdrawn" : uses !== null && used >= uses ? "used" : "valid";
    const cells = [h("strong", {}, name), uses ? t("invite.used_of", { used, uses }) : number(used), h("span", { class: `badge ${state === "valid" ? "good" : ""}` }, t(`invite.${state}`))];
    return { key: String(at), cells, actions: [uses !== 0 && button(t("invite.withdraw"), withdraw, { class: "small grave", about: name })] };
  }

  const tools = [button(t("invites.import"), () => askToImport(sale), { icon: "upload" }), button(t("invites.make"), () => askToMake(sale, show), { icon: "plus", class: "primary" })];
  const finder = form([field(t("invites.find"), search)], [submitButton(t("invites.find.button"), "")], find);
  finder.className = "inline";
  notice.append(h("p", { class: "note warn" }, h("span", {}, `${t("invites.off")} `, h("a", { href: `#/sales/${sale.id}/settings/invite_only` }, t("alert.change")))));
  return {
    element: h("div", { class: "stack" }, notice, fresh, card({ title: t("tab.invites"), help: t("invites.help"), id: "invites", tools }, finder, list)),
    async update() {
      notice.hidden = Boolean(sale.settings.invite_only);
      const { rows, turner } = await readPage();
      redraw(list, rows.length > 0 ? table([t("invite.one"), t("invite.uses"), t("column.state")], rows.map(row)) : empty("ticket", t(sought ? "invites.no_match" : "invites.none")), turner);
    },
  };
}

/** @param {Watched} sale @param {(codes: Code[]) => void} show */
function askToMake(sale, show) {
  const count = h("input", { name: "count", type: "number", min: 1, required: true, value: 10 });
  const uses = h("input", { name: "uses", type: "number", min: 1, required: true, value: 1 });
  const once = idempotencyKey();
  ask({ title: t("invites.make"), confirm: t("invites.make.confirm") }, [field(t("invites.count"), count), field(t("invites.uses"), uses, t("invites.uses.help"))], async () => {
    /** @type {Shop} */
    const shop = await read("v1/admin/shop");
    // Without a public address of its own, Vez reports the one that it listens on.
    const isPublic = shop.settings.public_url || shop.from_file.includes("public_url");
    const page = new URL(`s/${sale.id}`, isPublic ? `${shop.in_force.public_url?.replace(/\/$/, "")}/` : location.href);
    /** @type {{codes: string[], first: number}} */
    const { codes, first } = await call("POST", `${sale.path}/invites`, { body: { count: count.valueAsNumber, uses: uses.valueAsNumber }, once });
    show(codes.map((code, index) => ({ number: first + index, code, link: `${page}?invite=${encodeURIComponent(code)}` })));
    await sale.refresh();
  });
}

/** @param {Watched} sale */
function askToImport(sale) {
  const problems = h("div");
  const file = h("input", { type: "file", required: true, accept: ".csv,.tsv,.txt,.xlsx", onchange: () => problems.replaceChildren() });
  ask({ title: t("invites.import"), help: t("invites.import.help"), confirm: t("invites.import.confirm") }, [field(t("invites.import.file"), file), problems], async () => {
    /** @type {ImportReport} */
    const { added, skipped } = await call("POST", `${sale.path}/invites/import`, { body: file.files?.[0] }).catch((error) => {
      if (!(error instanceof Problem && error.report)) throw error;
      const { problems: listed, problem_count } = error.report;
      const lines = listed.map(({ line, text }) => h("li", {}, line !== null && h("strong", {}, `${t("line_number", { line })}: `), causeElement(text)));
      redraw(problems, h("ul", { class: "remarks long", tabindex: 0 }, lines, problem_count > lines.length && h("li", {}, t("more", { count: problem_count - lines.length }))));
      throw new Problem({ code: "invites_not_imported" });
    });
    toast(t("invites.import.done", { added, skipped }));
    await sale.refresh();
  });
}

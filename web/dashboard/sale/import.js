// Importing a spreadsheet into the waitlist. Nothing is added before its preview has been shown.
/** @import { ImportReport, Remark, Watched } from "../lib/types.js" */
import { Problem, call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { field, form, openDialog, select, submitButton } from "../lib/forms.js";
import { button, facts } from "../lib/parts.js";
import { number, t } from "../lib/words.js";

const MAX_REMARKS = 20;

/** @param {Watched} sale */
export function askToImport(sale) {
  const file = h("input", { type: "file", required: true, accept: ".csv,.tsv,.txt,.xlsx", onchange: () => show(undefined) });
  const item = select({ name: "item", onchange: () => show(undefined) }, [["", t("import.no_item")], ...sale.settings.items.map(({ id, name = id }) => [id, name])]);
  const [preview, submit] = [h("div", { class: "stack tight", id: "preview", role: "status" }), submitButton(t("import.preview"))];
  /** The preview of the file and item now chosen, if it found something to add and no problem. @type {ImportReport | undefined} */
  let approved;

  /** @param {ImportReport | undefined} report */
  function show(report) {
    approved = report && report.problem_count === 0 && report.added > 0 ? report : undefined;
    redraw(preview, report && describe(report));
    submit.textContent = approved ? t("import.confirm", { count: approved.added }) : t("import.preview");
  }

  /** @param {() => void} close */
  async function send(close) {
    const [body, itemId, isDry] = [file.files?.[0], item.value, !approved];
    const query = new URLSearchParams({ dry_run: String(isDry), allow_offers: String(Boolean(approved?.offers)), ...(itemId && { item: itemId }) });
    try {
      const report = await call("POST", `${sale.path}/entries/import?${query}`, { body });
      if (isDry) return show(body === file.files?.[0] && itemId === item.value ? report : undefined);
      toast(t("import.done", { count: report.added }));
      close();
      await sale.refresh();
    } catch (error) {
      if (!(error instanceof Problem && error.report)) throw error;
      show(error.report);
    }
  }

  openDialog(t("import.title"), (close) => [
    h("p", { class: "help" }, t("import.help")),
    form([field(t("import.file"), file), field(t("import.item"), item), preview], [button(t("cancel"), close), submit], () => send(close)),
  ]);
}

/** @param {ImportReport} report */
function describe({ added, skipped, offers, problem_count, problems, note_count, notes }) {
  if (problem_count > 0) return [h("p", { class: "note bad" }, t("import.problems", { count: problem_count })), remarks(problems, problem_count)];
  return [
    facts([
      [t("import.added"), number(added)],
      [t("import.skipped"), number(skipped)],
    ]),
    offers > 0 && h("p", { class: "note warn" }, t("import.offers", { count: offers })),
    note_count > 0 && remarks(notes, note_count),
  ];
}

/** @param {Remark[]} listed @param {number} count */
function remarks(listed, count) {
  const lines = listed.slice(0, MAX_REMARKS).map(({ line, text }) => h("li", {}, line !== null && h("strong", {}, `${t("line_number", { line })}: `), h("span", { lang: "en" }, text)));
  return h("ul", { class: "remarks" }, lines, count > lines.length && h("li", {}, t("more", { count: count - lines.length })));
}

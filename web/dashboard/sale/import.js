// Importing a spreadsheet into the waitlist. Only the rows that the preview has shown are added.
/** @import { Watched } from "../lib/types.js" */
/** @import { Previewed } from "../support/import-preview.js" */
import { Problem, call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { problemNote, toast } from "../lib/feedback.js";
import { field, form, openDialog, select, submitButton } from "../lib/forms.js";
import { button, loading } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { UNREAD, columnChoices, findings, outlook } from "../support/import-preview.js";

/** The server takes no more. */
const MAX_BYTES = 48 << 20;

/** @param {Watched} sale */
export function askToImport(sale) {
  // Emptied first, or choosing the same file again after a correction would not count as a change.
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", onclick: () => void (file.value = ""), onchange: takeFile, oncancel: takeFile });
  const item = select({ name: "item", onchange: () => preview() }, [["", t("import.no_item")], ...sale.settings.items.map(({ id, name = id }) => [id, name])]);
  const [columns, summary, listed] = [h("div"), h("div", { class: "stack tight", id: "preview", role: "status" }), h("div", { class: "stack" })];
  const submit = submitButton(t("import.button"));
  /** A copy of the file's bytes. A `File` is read from the disk again each time that it is sent. @type {Promise<Blob> | undefined} */
  let bytes;
  /** What the operator has said that columns are, by index. @type {Map<number, string>} */
  const said = new Map();
  /** The preview on screen, if it found something to add and no problem. @type {Previewed | undefined} */
  let approved;
  let previews = 0;

  function takeFile() {
    const chosen = file.files?.[0];
    bytes = chosen && copyOf(chosen);
    said.clear();
    columns.replaceChildren();
    return preview();
  }

  /** @param {number} index @param {string} name */
  function choose(index, name) {
    for (const [other, taken] of said) if (taken === name) said.set(other, UNREAD);
    said.set(index, name);
    return preview();
  }

  /** @param {Record<string, string>} options @returns {Promise<Previewed>} */
  async function send(options) {
    const mapping = [...said].map((pair) => pair.join(":")).join(",");
    const query = new URLSearchParams({ ...options, ...(item.value && { item: item.value }), ...(mapping && { columns: mapping }) });
    return call("POST", `${sale.path}/entries/import?${query}`, { body: await bytes });
  }

  /** @param {Previewed} [report] */
  function approve(report) {
    approved = report && report.problem_count === 0 && report.added > 0 ? report : undefined;
    submit.textContent = approved ? t("import.confirm", { count: approved.added }) : t("import.button");
    submit.disabled = !approved;
  }

  /** @param {string} [warning] */
  async function preview(warning) {
    const asked = ++previews;
    approve();
    listed.replaceChildren();
    redraw(summary, bytes && loading());
    if (!bytes) return;
    try {
      const report = await send({ preview: "true" }).catch(reportOf);
      if (asked !== previews) return;
      const focused = columns.querySelector(":focus")?.id;
      columns.replaceChildren(columnChoices(report.preview.columns, said, choose) || "");
      if (focused) document.getElementById(focused)?.focus();
      redraw(summary, warning && h("p", { class: "note bad" }, warning), outlook(report));
      redraw(listed, findings(sale, report));
      approve(report);
    } catch (error) {
      if (asked === previews) redraw(summary, problemNote(error), h("div", { class: "buttons" }, button(t("import.again"), () => preview())));
    }
  }

  /** @param {() => void} close */
  async function add(close) {
    if (!approved) return;
    try {
      const { added } = await send({ expect: approved.preview.digest, allow_offers: String(approved.offers > 0) });
      toast(t("import.done", { count: added }));
    } catch (error) {
      if (error instanceof Problem && (error.report || error.field === "expect")) return preview(t("import.changed"));
      throw error;
    }
    close();
    await sale.refresh();
  }

  approve();
  const choices = h("div", { class: "halves" }, field(t("import.file"), file), sale.settings.items.length > 1 && field(t("import.item"), item));
  const dialog = openDialog(t("import.title"), (close) => [h("p", { class: "help" }, t("import.help")), form([choices, columns, summary, listed], [button(t("cancel"), close), submit], () => add(close))]);
  dialog.classList.add("importing");
}

/** @param {File} file */
async function copyOf(file) {
  if (file.size > MAX_BYTES) throw new Problem({ code: "too_large" });
  return new Blob([await file.arrayBuffer()]);
}

/** A file with problems is refused, and its preview comes with the refusal. @param {unknown} error */
function reportOf(error) {
  if (error instanceof Problem && error.report && "preview" in error.report) return /** @type {Previewed} */ (error.report);
  throw error;
}

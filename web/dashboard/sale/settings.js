// Editing a sale. Only what was changed is sent, so other changes made meanwhile are kept.
/** @import { Settings, Tab, Watched } from "../lib/types.js" */
/** @import { Gap } from "./settings-gaps.js" */
import { call, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { form, submitButton } from "../lib/forms.js";
import { card, loading } from "../lib/parts.js";
import { uploadsDone } from "../lib/picture.js";
import { guard } from "../lib/unsaved.js";
import { t } from "../lib/words.js";
import { hostingOf } from "./reusable-fields.js";
import { actionsCard } from "./settings-actions.js";
import { settingsFields } from "./settings-fields.js";
import { gapList, goToField } from "./settings-gaps.js";
import { mayApply } from "./settings-losses.js";

/** @param {Watched} sale @returns {Tab} */
export function settingsTab(sale) {
  const element = h("div", { class: "settings stack" }, loading());
  const save = submitButton(t("settings.save"));
  let isDrawn = false;

  /** @param {Settings} settings */
  async function draw(settings) {
    /** @type {[import("./settings-fields.js").Shop, {warnings: Gap[], from_file: object | null}]} */
    const [shop, { warnings, from_file }] = await Promise.all([read("v1/admin/shop"), read(`${sale.path}/checklist`)]);
    if (!element.isConnected) return;
    const fields = settingsFields(settings, shop, hostingOf(settings), sale.stats.quotas);
    const submit = async () => {
      await uploadsDone();
      fields.check();
      if (!(await mayApply(sale, fields.changes(await read(sale.path))))) return;
      // The question may have been open for a while.
      const saved = await call("PATCH", sale.path, { body: fields.changes(await read(sale.path)) });
      await draw(saved).catch(() => (isDrawn = false));
      toast(t("settings.done"));
      save.focus({ preventScroll: true });
      await sale.refresh();
    };
    const editor = form(fields.cards(), [save], submit);
    if (from_file) fields.markFromFile(from_file);
    const parts = [
      warnings.length > 0 && card({ title: t("gaps.warnings"), id: "warnings" }, gapList(editor, warnings, "warn")),
      from_file && h("p", { class: "note", id: "from-file" }, t("settings.in_file")),
      editor,
      actionsCard(sale),
    ];
    element.replaceChildren(...parts.filter((part) => part instanceof Node));
    guard({ element: editor, isUnsaved: () => Object.keys(fields.changes()).length > 0 });
  }

  return {
    element,
    async update() {
      if (isDrawn) return;
      await draw(sale.settings);
      isDrawn = true;
      // An alert links here with the name of its setting.
      const named = location.hash.split("/")[4];
      if (named) goToField(element, named);
    },
  };
}

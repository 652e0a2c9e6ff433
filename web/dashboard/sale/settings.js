// Editing a sale. Only what was changed is sent, so other changes made meanwhile are kept.
/** @import { Settings, Tab, Watched } from "../lib/types.js" */
import { call, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { form, submitButton } from "../lib/forms.js";
import { t } from "../lib/words.js";
import { settingsFields } from "./settings-fields.js";

/** @param {Watched} sale @returns {Tab} */
export function settingsTab(sale) {
  const element = h("div", { class: "settings" });
  const save = submitButton(t("settings.save"));

  /** @param {Settings} settings */
  function draw(settings) {
    const fields = settingsFields(settings, sale.stats.quotas);
    const submit = async () => {
      const saved = await call("PATCH", sale.path, { body: fields.changes(await read(sale.path)) });
      toast(t("settings.done"));
      draw(saved);
      save.focus({ preventScroll: true });
      await sale.refresh();
    };
    element.replaceChildren(form(fields.cards, [save], submit));
  }

  draw(sale.settings);
  // An alert links here with the name of its setting.
  const named = location.hash.split("/")[4];
  const control = named && [...element.querySelectorAll("input")].find(({ name }) => name.startsWith(named));
  if (control) requestAnimationFrame(() => control.focus());
  return { element };
}

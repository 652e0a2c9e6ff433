// A sale that is not published yet: its form, what it lacks, its preview and its rehearsal.
/** @import { ShownDraft } from "../draft/kinds.js" */
/** @import { Shop } from "../sale/settings-fields.js" */
import { draftForm } from "../draft/form.js";
import { KINDS, draftPath } from "../draft/kinds.js";
import { previewCard } from "../draft/preview.js";
import { rehearsalCard } from "../draft/rehearsal.js";
import { autosave } from "../draft/saving.js";
import { Problem, call, read } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { problemNote, toast } from "../lib/feedback.js";
import { ask } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { button, card, empty, loading, pageHead } from "../lib/parts.js";
import { uploadsDone } from "../lib/picture.js";
import { guard } from "../lib/unsaved.js";
import { setVocabulary, t, zonedTime } from "../lib/words.js";
import { gapList } from "../sale/settings-gaps.js";

/** @param {string} id @param {AbortSignal} signal */
export function draftView(id, signal) {
  const element = h("div", { class: "stack" }, loading());
  const open = async () => {
    const [draft, shop] = await Promise.all([read(draftPath(id)), read("v1/admin/shop")]);
    if (!signal.aborted) element.replaceChildren(...editor(draft, shop, signal));
  };
  open().catch((error) => {
    if (signal.aborted) return;
    const isGone = error instanceof Problem && error.code === "not_found";
    const discard = !(error instanceof Problem) && button(t("draft.discard"), () => askToDiscard(id, (remove) => remove()), { class: "grave" });
    redraw(element, pageHead(id, "", discard), isGone ? empty("search", t("draft.gone")) : problemNote(error));
  });
  return element;
}

/** @param {ShownDraft} opened @param {Shop} shop @param {AbortSignal} signal */
function editor(opened, shop, signal) {
  let draft = opened;
  setVocabulary(KINDS[draft.kind].hosting);
  const form = draftForm(draft, shop);
  const [head, checklist, trouble] = [h("div"), h("div", { tabindex: -1, id: "checklist" }), h("div", { role: "alert" })];
  const [state, count] = [h("span", { role: "status", id: "saved" }, t("draft.saved")), h("button", { type: "button", class: "link", id: "to-checklist", onclick: () => checklist.focus() })];
  const tellState = (/** @type {string} */ name, /** @type {unknown} */ error) => {
    state.textContent = t(`draft.${name}`);
    if (name !== "saving") redraw(trouble, name === "failed" && problemNote(error));
  };
  const saving = autosave(draft, form.changes, { saved: show, state: tellState }, signal);
  const [preview, rehearsal] = [previewCard(draft.kind), rehearsalCard(draft, saving.save)];

  /** @param {ShownDraft} latest */
  function show(latest) {
    draft = latest;
    if (signal.aborted) return;
    const missing = form.missing(draft);
    const discard = button(t("draft.discard"), () => askToDiscard(draft.id, saving.endWith), { class: "grave" });
    redraw(head, pageHead(draft.settings.title || draft.id, t("draft.help", { kind: t(`kind.${draft.kind}`) }), discard));
    redraw(checklist, checklistCard(form.element, missing, draft.warnings));
    count.textContent = missing.length > 0 ? t("draft.missing", { count: missing.length }) : t("draft.ready");
    for (const part of [form, preview, rehearsal]) part.show(draft);
  }

  async function publish() {
    await uploadsDone();
    await saving.save();
    // The set-up may have changed in another tab, or a time may have passed.
    show(await read(draftPath(draft.id)));
    const { id, resolved } = draft;
    if (!resolved || form.missing(draft).length > 0) return checklist.focus();
    const opensAt = resolved.opens_at && Date.parse(resolved.opens_at) > Date.now() && zonedTime(resolved.opens_at, resolved.time_zone);
    const opening = h("p", { class: `note ${opensAt ? "" : "warn"}` }, opensAt ? t("publish.opens", { time: opensAt }) : t("publish.at_once"));
    ask({ title: t("publish.title", { title: resolved.title }), help: t("publish.help", { address: String(new URL(`s/${id}`, location.href)) }), confirm: t("publish.button") }, [opening], async () => {
      await saving.endWith(() => call("POST", `${draftPath(id)}/publish`));
      toast(t("publish.done"));
      location.replace(`#/sales/${id}${resolved.invite_only ? "/invites" : ""}`);
    });
  }

  // A click adds or removes a row.
  for (const type of ["input", "change", "click"]) form.element.addEventListener(type, saving.edited);
  guard({ element: form.element, isUnsaved: saving.isUnsaved, save: saving.save });
  show(draft);
  const bar = h("div", { class: "publish-bar" }, trouble, h("div", { class: "spread" }, h("div", { class: "title" }, count, state), button(t("publish.button"), publish, { class: "primary", id: "publish" })));
  return [head, h("div", { class: "draft" }, form.element, h("div", { class: "stack beside" }, checklist, preview.element), rehearsal.element), bar];
}

/** @param {Element} form @param {ShownDraft["missing"]} missing @param {ShownDraft["warnings"]} warnings */
function checklistCard(form, missing, warnings) {
  return card(
    { title: t("gaps.title") },
    h("div", { id: "missing" }, missing.length > 0 ? gapList(form, missing, "bad") : h("p", { class: "note good" }, icon("check"), t("gaps.none"))),
    warnings.length > 0 && h("div", { class: "stack tight", id: "warnings" }, h("h3", {}, t("gaps.warnings")), gapList(form, warnings, "warn")),
  );
}

/** @param {string} id @param {(remove: () => Promise<unknown>) => Promise<unknown>} endWith */
function askToDiscard(id, endWith) {
  ask({ title: t("draft.discard.title"), help: t("draft.discard.help"), confirm: t("draft.discard"), grave: true }, [], async () => {
    await endWith(() => call("DELETE", draftPath(id)));
    location.replace("#/");
  });
}

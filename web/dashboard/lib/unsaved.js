// Keeping typed work from being dropped when the view or the language changes.
import { confirmed } from "./forms.js";
import { uploadsDone } from "./picture.js";
import { t } from "./words.js";

/** @typedef {{element: Element, isUnsaved: () => boolean, save?: () => Promise<unknown>, help?: string}} Work `help` says what leaving would lose. */

/** @type {Work | undefined} */
let work;

const isUnsaved = () => Boolean(work?.element.isConnected && work.isUnsaved());

/** Guards a form for as long as its `element` is on the page. One that has `save` is saved without a question. @param {Work} typed */
export function guard(typed) {
  work = typed;
}

/** False if there is unsaved work, and the operator wants to stay with it. @returns {Promise<boolean>} */
export async function mayLeave() {
  await uploadsDone();
  if (isUnsaved()) await work?.save?.().catch(() => {});
  if (!isUnsaved()) return true;
  const leaves = await confirmed({ title: t("unsaved.title"), help: work?.help ?? t("unsaved.help"), confirm: t("unsaved.drop"), decline: t("unsaved.stay"), grave: true }, []);
  if (leaves) dropWork();
  return leaves;
}

export function dropWork() {
  work = undefined;
}

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

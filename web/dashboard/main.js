// Starts the dashboard, and shows the view that the address names.
import { doorsView } from "./door/list.js";
import { doorView } from "./door/view.js";
import { summaryView } from "./host/summary.js";
import { hostView } from "./host/view.js";
import { can, hasAllSales, hasSale, isSignedIn, knowsAccess, onSignOut, ownAccount, readAccess, signInWithKey } from "./lib/api.js";
import { byId, h } from "./lib/dom.js";
import { problemNote } from "./lib/feedback.js";
import { button, pageHead } from "./lib/parts.js";
import { mayLeave } from "./lib/unsaved.js";
import { loadWords, setVocabulary, t } from "./lib/words.js";
import { saleView } from "./sale/frame.js";
import { problemsNotice } from "./setup/problems.js";
import { setupView } from "./setup/view.js";
import { accountView } from "./team/account.js";
import { linkView } from "./team/link.js";
import { teamView } from "./team/view.js";
import { drawBar } from "./views/bar.js";
import { draftView } from "./views/draft.js";
import { newSaleView } from "./views/new-sale.js";
import { peopleView } from "./views/people.js";
import { salesView } from "./views/sales.js";
import { signInView } from "./views/sign-in.js";

/** Aborted when its view is left, which stops that view's polling. */
let visit = new AbortController();

/** The token of the one-time link that is being used. It is kept only here. @type {string | undefined} */
let link;

/** Counts changes of address, so that a slow one cannot draw over a later one. */
let arrivals = 0;

/** @param {unknown} [refusal] Why the operator has to sign in. */
function show(refusal) {
  visit.abort();
  visit = new AbortController();
  setVocabulary();
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  const [section = "", id = "", tab = "", detail = ""] = location.hash.split("/").slice(1);
  drawBar(link === undefined ? section : null, () => show());
  const view = byId("view");
  if (link !== undefined) view.replaceChildren(linkView(link, leaveLink));
  else if (!isSignedIn()) view.replaceChildren(signInView(refusal, () => show(), tab === "door" ? detail : null));
  else if (!knowsAccess()) view.replaceChildren(h("div", { class: "stack" }, pageHead(t("sign_in.title"), "", button(t("door.retry"), () => arrive())), problemNote(refusal)));
  else view.replaceChildren(can("manage") && !["door", "host"].includes(tab) ? problemsNotice() : "", viewOf(section, id, tab, detail) ?? notAllowed());
  (document.querySelector(/** @type {"input"} */ ("#sign-in input")) ?? view).focus({ preventScroll: true });
}

/** Null if the role, or the caller's list of sales, does not allow it. @param {string} section @param {string} id @param {string} tab @param {string} detail */
function viewOf(section, id, tab, detail) {
  const { signal } = visit;
  const hasId = /^[\w-]+$/.test(id);
  if (section === "account") return ownAccount() ? accountView() : null;
  if (section === "team") return can("team") ? teamView(id) : null;
  if (section === "setup") return can("setup") ? setupView(id) : null;
  if (section === "people") return can("support") ? peopleView(id, tab, signal) : null;
  if (section === "new") return can("manage") && hasAllSales() ? newSaleView() : null;
  if (section === "drafts" && hasId) return can("manage") ? draftView(id, signal) : null;
  if (section === "sales" && hasId && !hasSale(id)) return null;
  if (section === "sales" && hasId && tab === "host") return detail === "summary" ? summaryView(id, signal) : hostView(id, signal);
  if (section === "sales" && hasId) return tab === "door" || !can("view") ? doorView(id, detail, signal) : saleView(id, tab, signal);
  return can("view") ? salesView(signal) : doorsView(signal);
}

function notAllowed() {
  return h("div", { id: "not-allowed" }, pageHead(t("access.title"), t("access.help"), h("a", { class: "button", href: "#/" }, t("back"))));
}

/** @param {string} hash */
function leaveLink(hash) {
  link = undefined;
  history.replaceState(null, "", hash);
  show();
}

/** Takes the secret out of `#key=…` or `#link=…`, and out of the address. @param {"key" | "link"} name */
function takeSecret(name) {
  if (!location.hash.startsWith(`#${name}=`)) return;
  const secret = location.hash.slice(name.length + 2);
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return decodeURIComponent(secret);
  } catch {
    return secret;
  }
}

/** @param {HashChangeEvent} [change] */
async function arrive(change) {
  const [key, token, own] = [takeSecret("key"), takeSecret("link"), ++arrivals];
  if (change && !(await mayLeave())) return history.replaceState(null, "", change.oldURL);
  await loadWords();
  link = token;
  const needsAccess = link === undefined && isSignedIn();
  const entering = key ? signInWithKey(key) : needsAccess && !knowsAccess() ? readAccess() : undefined;
  const refusal = await entering?.catch((error) => error);
  if (own !== arrivals) return;
  show(refusal);
  scrollTo(0, 0);
  // An owner may have changed the role. If this fails, so do the view's own requests, and they say why.
  if (needsAccess && !entering && (await readAccess().catch(() => false)) && own === arrivals) show();
}

onSignOut((refusal) => {
  byId("toasts").replaceChildren();
  show(refusal);
});
addEventListener("hashchange", arrive);
void arrive();

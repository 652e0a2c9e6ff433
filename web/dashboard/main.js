// Starts the dashboard, and shows the view that the address names.
import { doorView } from "./door/view.js";
import { isSignedIn, onSignOut, readAccess, signInWithKey } from "./lib/api.js";
import { byId } from "./lib/dom.js";
import { loadWords } from "./lib/words.js";
import { saleView } from "./sale/frame.js";
import { drawBar } from "./views/bar.js";
import { newSaleView } from "./views/new-sale.js";
import { peopleView } from "./views/people.js";
import { salesView } from "./views/sales.js";
import { signInView } from "./views/sign-in.js";

/** Aborted when its view is left, which stops that view's polling. */
let visit = new AbortController();

/** @param {unknown} [refusal] Why the operator has to sign in. */
function show(refusal) {
  visit.abort();
  visit = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  const [section = "", id = "", tab = "live", detail = ""] = location.hash.split("/").slice(1);
  drawBar(section, () => show());
  byId("view").replaceChildren(isSignedIn() ? viewOf(section, id, tab, detail) : signInView(refusal, () => show(), tab === "door" ? detail : null));
  (document.getElementById("key") ?? byId("view")).focus({ preventScroll: true });
}

/** @param {string} section @param {string} id @param {string} tab @param {string} detail */
function viewOf(section, id, tab, detail) {
  if (section === "people") return peopleView();
  if (section === "new") return newSaleView();
  if (section === "sales" && /^[\w-]+$/.test(id)) return tab === "door" ? doorView(id, detail, visit.signal) : saleView(id, tab, visit.signal);
  return salesView(visit.signal);
}

/** Takes the key out of `#key=…`, and out of the address before anything else can happen. */
function takeKey() {
  const key = location.hash.match(/^#key=(.*)/)?.[1];
  if (key === undefined) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return decodeURIComponent(key);
  } catch {
    return key;
  }
}

async function arrive() {
  const key = takeKey();
  await loadWords();
  const entering = key ? signInWithKey(key) : isSignedIn() ? readAccess() : undefined;
  show(await entering?.catch((refusal) => refusal));
  scrollTo(0, 0);
}

onSignOut((refusal) => {
  byId("toasts").replaceChildren();
  show(refusal);
});
addEventListener("hashchange", arrive);
void arrive();

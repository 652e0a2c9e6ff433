// The bar at the top: the sections that the role allows, the language, the account, and signing out.
import { can, isSignedIn, ownAccount, signOut } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { toastFailure } from "../lib/feedback.js";
import { select } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { mayLeave } from "../lib/unsaved.js";
import { LANGUAGES, language, loadWords, t } from "../lib/words.js";

/** Each with the permission that it needs. */
const SECTIONS = [["people", "support"], ["setup", "setup"], ["team", "team"]];

/** @param {string | null} section Null on a page that has nothing to do with the session. @param {() => void} translated */
export function drawBar(section, translated) {
  const isIn = section !== null && isSignedIn();
  const current = section === "account" || SECTIONS.some(([name]) => name === section) ? section : "";
  const link = (/** @type {string} */ name, /** @type {string} */ label) => h("a", { href: `#/${name}`, "aria-current": name === current && "true" }, label);
  const sections = SECTIONS.filter(([, permission]) => can(permission)).map(([name]) => link(name, t(`${name}.title`)));
  const languages = select({ id: "language", "aria-label": t("bar.language") }, Object.entries(LANGUAGES), language);
  languages.onchange = async () => {
    if (await mayLeave()) await loadWords(languages.value).then(translated, toastFailure);
    else languages.value = language;
    byId("language").focus();
  };
  byId("bar").replaceChildren(
    h(
      "div",
      {},
      h("a", { class: "brand", href: "#/", "aria-label": "Vez" }, h("img", { src: "admin/icon.svg", alt: "", width: 28, height: 28 }), h("span", {}, "Vez")),
      isIn && can("view") && h("nav", { "aria-label": t("bar.sections") }, link("", t("sales.title")), sections),
      languages,
      isIn && ownAccount() && link("account", t("account.title")),
      isIn && button(t("bar.sign_out"), async () => (await mayLeave()) && signOut(), { id: "sign-out" }),
    ),
  );
}

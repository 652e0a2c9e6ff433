// The bar at the top: the sections, the language, and signing out.
import { isSignedIn, signOut } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { toastFailure } from "../lib/feedback.js";
import { select } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { LANGUAGES, language, loadWords, t } from "../lib/words.js";

/** @param {string} section @param {() => void} translated */
export function drawBar(section, translated) {
  const link = (/** @type {string} */ href, /** @type {string} */ label, /** @type {boolean} */ isCurrent) => h("a", { href, "aria-current": isCurrent && "true" }, label);
  const languages = select({ id: "language", "aria-label": t("bar.language") }, Object.entries(LANGUAGES), language);
  languages.onchange = async () => {
    await loadWords(languages.value).then(translated, toastFailure);
    byId("language").focus();
  };
  byId("bar").replaceChildren(
    h(
      "div",
      {},
      h("a", { class: "brand", href: "#/", "aria-label": "Vez" }, h("img", { src: "admin/icon.svg", alt: "", width: 28, height: 28 }), h("span", {}, "Vez")),
      isSignedIn() && h("nav", { "aria-label": t("bar.sections") }, link("#/", t("sales.title"), section !== "people"), link("#/people", t("people.title"), section === "people")),
      languages,
      isSignedIn() && button(t("bar.sign_out"), () => signOut(), { id: "sign-out" }),
    ),
  );
}

// A draft's form: what its kind asks for, and the rest under "More".
/** @import { Shop } from "../sale/settings-fields.js" */
/** @import { Gap } from "../sale/settings-gaps.js" */
/** @import { ShownDraft } from "./kinds.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { locale, t } from "../lib/words.js";
import { settingsFields } from "../sale/settings-fields.js";
import { KINDS, placeOf } from "./kinds.js";

/** @type {Record<string, string>} */
const CURRENCY_OF = { AR: "ARS", AU: "AUD", BO: "BOB", BR: "BRL", CA: "CAD", CH: "CHF", CL: "CLP", CO: "COP", CR: "CRC", DO: "DOP", ES: "EUR", GB: "GBP", JP: "JPY", MX: "MXN", PE: "PEN", PT: "EUR", PY: "PYG", US: "USD", UY: "UYU" };

/** The server says these only once the settings are valid. */
const RAFFLE_DEFAULTS = { confirm: true, offer_time: "1d", short_offer_time: undefined };
const HOSTED_DEFAULTS = { offer_time: "5m", call_delay: "10s", late_time: "10m" };

/** @param {ShownDraft} draft @param {Shop} shop */
export function draftForm({ kind, settings }, shop) {
  const { hosting } = KINDS[kind];
  const fields = settingsFields(settings, shop, hosting);
  const cardsIn = (/** @type {string} */ place) => fields.cards((path, group) => placeOf(kind, path, group) === place);
  const more = h("details", { id: "more" }, h("summary", {}, t("draft.more")), h("div", { class: "stack" }, cardsIn("more")));
  // It has no submit button, and Enter does nothing.
  const element = h("form", { class: "stack", novalidate: true, onsubmit: () => false }, cardsIn("asked"), more);
  const usual = { ...shop.defaults, ...(kind === "raffle" && { waitlist: { ...shop.defaults.waitlist, ...RAFFLE_DEFAULTS } }), ...(hosting && { waitlist: HOSTED_DEFAULTS }) };

  // The first price brings a currency with it.
  const currency = element.elements.namedItem("currency");
  element.oninput = ({ target }) => {
    const isPrice = target instanceof HTMLInputElement && target.inputMode === "decimal" && target.value;
    if (isPrice && currency instanceof HTMLSelectElement && !currency.value && !shop.defaults.currency) currency.value = likelyCurrency(shop);
  };

  /** The server's list. Where the form finds a mistake too, it is told in the form's words. @param {ShownDraft} saved @returns {Gap[]} */
  function missing(saved) {
    try {
      fields.check();
      return saved.missing;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const others = saved.missing.filter(({ field }) => field !== error.field && !/^(items\[|quotas|currency$)/.test(field));
      return [...others, { field: error.field ?? "", cause: "", words: t(`error.${error.code}`) }];
    }
  }

  return { element, missing, changes: () => fields.changes(), show: (/** @type {ShownDraft} */ saved) => fields.showDefaults(usual, saved.resolved) };
}

/** That of the shop's country, or else of the browser's, but always one that the payment methods take. @param {Shop} shop */
function likelyCurrency({ currencies, in_force }) {
  const local = CURRENCY_OF[in_force.country ?? new Intl.Locale(locale).region ?? ""] ?? "";
  return currencies?.length && !currencies.includes(local) ? currencies[0] : local;
}

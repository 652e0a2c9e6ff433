// Amounts and prices. They are whole numbers or text, and never a float.
import { Problem } from "./api.js";
import { locale } from "./words.js";

export const CURRENCIES = ["BRL", "ARS", "AUD", "BOB", "CAD", "CHF", "CLP", "COP", "CRC", "DOP", "EUR", "GBP", "JPY", "MXN", "PEN", "PYG", "USD", "UYU"];

const WITHOUT_CENTS = ["CLP", "JPY", "PYG"];

/** @param {number | null} amount In minor units. @param {string | null | undefined} currency */
export function money(amount, currency) {
  if (amount === null || !currency) return "–";
  const places = WITHOUT_CENTS.includes(currency) ? 0 : 2;
  const format = new Intl.NumberFormat(locale, { style: "currency", currency, minimumFractionDigits: places, maximumFractionDigits: places });
  return format.format(/** @type {`${number}`} */ (`${amount}e-${places}`));
}

/** A price of the settings, as money. @param {string} price Such as `899.90`. @param {string | undefined} currency */
export function priceMoney(price, currency) {
  const [whole, cents = ""] = price.split(".");
  return money(Number(WITHOUT_CENTS.includes(currency ?? "") ? whole : whole + cents.padEnd(2, "0")), currency);
}

/** A price of the settings, with the operator's decimal mark. @param {string} [price] Such as `899.90`. */
export const priceText = (price = "") => ((0.5).toLocaleString(locale).includes(",") ? String(price).replace(".", ",") : String(price));

/** @param {string} [price] @param {string} [name] */
export const priceAttributes = (price, name) => ({ name, inputmode: "decimal", autocomplete: "off", value: priceText(price) });

/**
 * What was typed, such as `899,90` or `R$ 1.299,90`, as `1299.90`. `1.299` could be two prices, so it is refused.
 * @param {HTMLInputElement | HTMLSelectElement} input
 */
export function typedPrice(input) {
  const text = input.value.replace(/^\s*(R?\$|€|£|¥)/i, "").trim();
  const [, whole, mark, cents = ""] = text.match(/^(.*?)(?:([.,])(\d{1,2}))?$/) ?? [];
  const grouped = whole?.match(/^[1-9]\d{0,2}([.,\s])\d{3}(\1\d{3})*$/);
  const isClear = grouped ? grouped[1] !== mark && Boolean(mark || grouped[2] || !grouped[1].trim()) : /^\d+$/.test(whole);
  if (!isClear) throw new Problem({ code: "bad_price", field: input.name });
  return `${whole.replace(/\D/g, "")}.${cents.padEnd(2, "0")}`;
}

/** The price, or else what was typed, which a draft keeps too. @param {HTMLInputElement} input */
export function priceOrText(input) {
  try {
    return typedPrice(input);
  } catch {
    return input.value.trim();
  }
}

/** What was typed, in hundredths. @param {HTMLInputElement} input */
export const typedAmount = (input) => Number(typedPrice(input).replace(".", ""));

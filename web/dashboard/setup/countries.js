// The countries that have phone numbers, named in the operator's language.
import { locale } from "../lib/words.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/** Browsers name these too, but they have no numbering plan of their own. */
const OTHER_REGIONS = "AQ BV CP CQ DG EA EU EZ GS HM IC PN QO TF UM UN XA XB ZZ".split(" ");

/** Each a code and its name, by name. */
export function countries() {
  const names = new Intl.DisplayNames(locale, { type: "region", fallback: "none" });
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const current = codes.filter((code) => names.of(code) && !OTHER_REGIONS.includes(code) && new Intl.Locale(`und-${code}`).region === code);
  return current.map((code) => [code, names.of(code) ?? code]).sort(([, one], [, other]) => one.localeCompare(other, locale));
}

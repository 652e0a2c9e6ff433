// Choosing a time zone.
import { h } from "./dom.js";
import { t } from "./words.js";

export const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Every zone by its region, after the chosen one and the browser's. @param {string} name @param {string | null} [value] */
export function zoneSelect(name, value) {
  const chosen = value || browserZone();
  const first = [...new Set([chosen, browserZone(), "UTC"])];
  const others = Intl.supportedValuesOf("timeZone").filter((zone) => !first.includes(zone));
  const option = (/** @type {string} */ zone, /** @type {string} */ label) => h("option", { value: zone, selected: zone === chosen }, label.replaceAll("_", " "));
  const regions = [...new Set(others.map((zone) => zone.split("/")[0]))];
  // Without the region in front, typing a city's first letters finds it.
  const group = (/** @type {string} */ region) => h("optgroup", { label: region }, others.filter((zone) => zone.split("/")[0] === region).map((zone) => option(zone, zone.split("/").slice(1).reverse().join(", ") || zone)));
  return h("select", { name }, first.map((zone) => option(zone, zone === browserZone() ? t("zone.here", { zone }) : zone)), regions.map(group));
}

// The shop's own details.
/** @import { Shop, ShopSettings } from "./view.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { field, form, select, submitButton } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { pictureField } from "../lib/picture.js";
import { guard } from "../lib/unsaved.js";
import { LANGUAGES, language, locale, t } from "../lib/words.js";
import { browserZone, zoneSelect } from "../lib/zones.js";
import { note } from "../team/parts.js";
import { countries } from "./countries.js";

/** A colour picker cannot be empty, so the default stands for no choice. */
const NO_COLOR = "#1c1917";

/** @param {Shop} shop @param {() => Promise<void>} reload */
export function shopForm({ settings, in_force, from_file, defaults, problems }, reload) {
  const isFirst = Object.values(settings).every((value) => value === null);
  const isFixed = (/** @type {string} */ key) => from_file.includes(key);
  /** The first time, the browser knows better than a default. @param {keyof ShopSettings} key @param {string | undefined} guess */
  const shown = (key, guess) => (!isFixed(key) && (isFirst ? guess : settings[key])) || in_force[key] || "";
  /** @param {keyof ShopSettings} key @param {HTMLInputElement | HTMLSelectElement} control */
  const row = (key, control) => {
    control.disabled = isFixed(key);
    return field(t(`shop.${key}`), control, t(isFixed(key) ? "shop.from_file" : `shop.${key}.help`));
  };

  const address = h("input", { name: "public_url", type: "url", placeholder: in_force.public_url, value: isFixed("public_url") ? in_force.public_url : settings.public_url });
  const color = h("input", { name: "color", type: "color", value: settings.color ?? NO_COLOR });
  const logo = pictureField(t("shop.logo"), "logo", settings.logo);
  const brand = [row("name", h("input", { name: "name", required: true, autocomplete: "organization", value: settings.name ?? defaults.brand?.name })), row("color", color), logo];
  const place = [
    row("time_zone", zoneSelect("time_zone", shown("time_zone", browserZone()))),
    row("locale", select({ name: "locale" }, Object.entries(LANGUAGES), shown("locale", language))),
    row("country", select({ name: "country" }, [["", "–"], ...countries()], shown("country", new Intl.Locale(locale).region))),
  ];

  /** What the file gives is not in the form's data, and stays as it was saved. */
  const typed = () => {
    const given = Object.fromEntries([...new FormData(element)].map(([key, value]) => [key, String(value).trim() || null]));
    return { ...settings, ...given, ...(color.value === NO_COLOR && !settings.color && { color: null }) };
  };
  const element = form(
    [
      problems.includes("shop") && note("bad", t("shop.problem")),
      card({ title: t("shop.brand"), help: t("shop.brand_help") }, h("div", { class: "fields" }, brand)),
      card({ title: t("shop.place"), help: isFirst ? t("shop.guessed") : undefined }, h("div", { class: "fields" }, place)),
      card({ title: t("shop.address") }, row("public_url", address), !isFixed("public_url") && otherAddressNote(in_force.public_url ?? "", address)),
    ],
    [submitButton(t(isFirst ? "shop.save_and_go" : "save"))],
    async () => {
      const body = typed();
      await call("PUT", "v1/admin/shop", { body });
      saved = JSON.stringify(body);
      toast(t("shop.saved"));
      if (isFirst) location.hash = "#/setup/payments";
      else await reload();
    },
  );
  let saved = JSON.stringify(typed());
  guard({ element, isUnsaved: () => JSON.stringify(typed()) !== saved });
  return element;
}

/** Links that begin with an address which nobody can reach are the usual first mistake. @param {string} inForce @param {HTMLInputElement} input */
function otherAddressNote(inForce, input) {
  const here = new URL(".", location.href).href.replace(/\/$/, "");
  if (here === inForce) return null;
  return note("warn", t("shop.other_address", { used: inForce, here }), h("div", {}, button(t("shop.use_here"), () => (input.value = here), { class: "small" })));
}

// The demo's drawings, for sales that need a logo and a product picture.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./programs.js";

const drawing = (name) => readFileSync(join(REPOSITORY, "crates/vez-demo/pages", name));

/** Files for a configuration with `assets: assets`. */
export const PICTURES = { "assets/logo.svg": drawing("logo.svg"), "assets/aurora one.svg": drawing("aurora.svg") };

/** The settings of a sale that shows them. */
export const ILLUSTRATED = { image: "aurora one.svg", brand: { logo: "logo.svg" } };

/** The paths of the images that a tab has really loaded. */
export function loadedImages(tab) {
  return tab.page.evaluate(() => [...document.images].filter((image) => image.naturalWidth).map((image) => new URL(image.src).pathname));
}

// The manual's pages and pictures, for the tests that follow its guides.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./programs.js";

export const DOCS = join(REPOSITORY, "docs");

/** Set by scripts/retake-pictures. */
export const IS_RETAKING = Boolean(process.env.RETAKE_PICTURES);

/** A Linux machine's system font looks nothing like a phone's. Inter does, where it is installed. */
export const PHONE_FONT = "body { font-family: Inter, system-ui, sans-serif !important }";

/** The fenced blocks of a page such as "develop/send.md", in order, each as `{ language, text }`. */
export function blocksOf(page) {
  const blocks = readFileSync(join(DOCS, page), "utf8").matchAll(/^( *)```(\w*)\n([^]*?)^\1```$/gm);
  return [...blocks].map(([, indent, language, text]) => ({ language, text: text.replaceAll(new RegExp(`^${indent}`, "gm"), "") }));
}

/** Retakes docs/images/NAME.png from a Playwright page or locator. An ordinary run only checks that the picture is there. */
export async function picture(target, name, options = {}) {
  const path = join(DOCS, "images", `${name}.png`);
  if (IS_RETAKING) await target.screenshot({ path, style: PHONE_FONT, animations: "disabled", ...options });
  assert.ok(existsSync(path), `${name}.png is missing: run scripts/retake-pictures`);
}

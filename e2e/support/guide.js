// A reader of a shop's guide, who presses and types only what the guide names.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "./browser.js";
import { confirm, fill, press } from "./dashboard.js";
import { until } from "./lifetime.js";
import { DOCS, IS_RETAKING, PHONE_FONT, picture } from "./manual.js";
import { REPOSITORY } from "./programs.js";

/** By the folder of its pictures. */
const LANGUAGES = { en: { words: "en", browser: "en-US" }, pt: { words: "pt-BR", browser: "pt-BR" } };

/** Narrow enough that a picture can be read in the manual's column. */
const SMALL_LAPTOP = { width: 1040, height: 760 };

/** A draft's bar floats over its cards. */
const NO_BAR = ".publish-bar { visibility: hidden }";

const read = (...path) => readFileSync(join(...path), "utf8");

/** The dashboard's words by their keys, and those of the visitors' pages as `page:KEY`. */
function wordsOf(language) {
  const folder = join(REPOSITORY, "web/dashboard/locales", language);
  const dashboard = readdirSync(folder).map((file) => JSON.parse(read(folder, file)));
  const pages = [...read(REPOSITORY, "web/pages/locales", `${language}.ftl`).matchAll(/^([\w-]+) = (.+)$/gm)];
  return Object.assign(Object.fromEntries(pages.map(([, key, text]) => [`page:${key}`, text])), ...dashboard);
}

const WORDS = Object.fromEntries(Object.entries(LANGUAGES).map(([language, { words }]) => [language, wordsOf(words)]));

/** Runs `steps` as a test in the language `usual`, or in each language when the pictures are retaken. `pages` has the guide's page in each. */
export function followGuide(name, pages, usual, steps) {
  for (const language of IS_RETAKING ? Object.keys(LANGUAGES) : [usual]) test(`${name} (${pages[language]})`, (t) => steps(t, new Guide(t, pages, language)));
}

class Guide {
  #test;
  #pages;
  #language;

  constructor(t, pages, language) {
    this.#test = t;
    this.#pages = pages;
    this.#language = language;
  }

  /** The same reader at another guide. */
  turnTo(pages) {
    return new Guide(this.#test, pages, this.#language);
  }

  /** Every language's page is checked, whichever one is followed. */
  #assertSays(textIn) {
    for (const [language, page] of Object.entries(this.#pages)) assert.ok(read(DOCS, page).includes(textIn(language)), `${page} does not say ${textIn(language)}`);
  }

  /** Words of the screen that the guide need not name. */
  word(key) {
    return WORDS[this.#language][key] ?? assert.fail(`no words for ${key}`);
  }

  /** Words of the screen that the guide has in bold. */
  bold(key) {
    this.#assertSays((language) => `**${WORDS[language][key]}**`);
    return this.word(key);
  }

  /** A value that the guide tells its reader to type. */
  typed(en, pt = en) {
    const values = { en, pt };
    this.#assertSays((language) => `\`${values[language]}\``);
    return values[this.#language];
  }

  /** Options are those of `visit`. A picture's font is a style that the pages' own policy would block. */
  phone(url, options) {
    return visit(this.#test, url, { locale: LANGUAGES[this.#language].browser, timezoneId: "America/Sao_Paulo", bypassCSP: IS_RETAKING, ...options });
  }

  laptop(url, options) {
    return this.phone(url, { viewport: SMALL_LAPTOP, ...options });
  }

  /** `about` is what a button in a row adds to its name. */
  press(tab, key, about) {
    return press(tab, [this.bold(key), about].filter(Boolean).join(": "));
  }

  confirm(tab, key) {
    return confirm(tab, this.bold(key));
  }

  /** Presses a button that loads a page. */
  async follow(tab, key) {
    await Promise.all([tab.page.waitForEvent("load"), this.press(tab, key)]);
  }

  /** `values` maps the keys of labels to what is typed. Of several fields with one label, the last is filled. */
  fill(tab, values) {
    return fill(tab, Object.fromEntries(Object.entries(values).map(([key, value]) => [this.bold(key), value])));
  }

  field({ page }, key) {
    return page.getByLabel(this.bold(key), { exact: true });
  }

  /** A tab's name may end in a count. */
  link({ page }, key) {
    return page.getByRole("link", { name: new RegExp(`^${this.bold(key)}\\s*\\d*$`) }).first();
  }

  open(tab, key) {
    return this.link(tab, key).click();
  }

  addressOf(tab, key) {
    return this.link(tab, key).evaluate(({ href }) => href);
  }

  /** Takes a picture that the guide shows, of the `part` that a selector names, or of the screen's first `height` pixels, or of all of it. */
  async picture({ page }, name, { part, height } = {}) {
    this.#assertSays((language) => `(../images/${language}/${name}.png)`);
    if (IS_RETAKING) {
      await page.mouse.move(0, 0);
      await until("no toast covers the page", async () => (await page.locator("#toasts > *").count()) === 0);
    }
    const options = part ? { style: `${PHONE_FONT} ${NO_BAR}` } : height && { clip: { x: 0, y: 0, width: page.viewportSize().width, height } };
    await picture(part ? page.locator(part) : page, `${this.#language}/${name}`, options);
  }
}

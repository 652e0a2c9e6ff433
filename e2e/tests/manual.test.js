// What every page of the manual says about settings, commands and the screen is checked against the product.
// The guide-*.test.js files follow the guides step by step, and scripts/build-manual checks the links.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tempFolder } from "../support/lifetime.js";
import { DOCS, blocksOf } from "../support/manual.js";
import { Program, REPOSITORY, vezPath } from "../support/programs.js";

const URLS = { AMQP_URL: "amqp://127.0.0.1", SMTP_URL: "smtp://127.0.0.1" };
const PAGES = readdirSync(DOCS, { recursive: true }).filter((name) => name.endsWith(".md") && name !== "SUMMARY.md");
const read = (...path) => readFileSync(join(...path), "utf8");
const WRITTEN = PAGES.filter((page) => !read(DOCS, page).slice(0, 600).includes("scripts/make-reference"));
const blocksIn = (language) => WRITTEN.flatMap((page) => blocksOf(page).filter((block) => block.language === language).map(({ text }) => ({ page, text })));

test("the table of contents has every page", () => {
  const listed = [...read(DOCS, "SUMMARY.md").matchAll(/\]\((.+)\)/g)].map(([, page]) => page);
  assert.deepEqual(listed.toSorted(), PAGES.toSorted());
});

test("each of the shop's pages has a twin in Portuguese, with the same sections and steps", () => {
  const outline = (text) => text.match(/^(#+|\d+\.) /gm);
  for (const page of PAGES.filter((page) => page.startsWith("shop/"))) {
    const english = read(DOCS, page);
    const portuguese = read(DOCS, english.match(/\(\.\.\/(loja\/[^)]+)\)/)[1]);
    assert.ok(portuguese.includes(`(../${page})`), page);
    assert.deepEqual(outline(portuguese), outline(english), page);
  }
});

for (const [folder, language] of [["shop", "en"], ["loja", "pt-BR"]]) {
  test(`the bold words in ${folder}/ are on the screen`, () => {
    const dashboard = join(REPOSITORY, "web/dashboard/locales", language);
    const texts = [...readdirSync(dashboard).map((file) => read(dashboard, file)), read(REPOSITORY, `web/pages/locales/${language}.ftl`)].join("\n");
    const bold = PAGES.filter((page) => page.startsWith(folder)).flatMap((page) => [...read(DOCS, page).matchAll(/\*\*(.+?)\*\*/g)].map(([, words]) => ({ page, words })));
    assert.ok(bold.length > 200);
    assert.deepEqual(bold.filter(({ words }) => !texts.includes(words)), []);
  });
}

test("every configuration passes `vez check`", async (t) => {
  const keys = execFileSync(vezPath(), ["channel", "keys"], { encoding: "utf8" }).trim().split("\n");
  const made = Object.fromEntries(keys.map((line) => line.match(/^(\w+)=(.*)/).slice(1)));
  // A block for another program starts with that program's file name.
  const files = blocksIn("yaml").filter(({ text }) => !/^# (?!vez\.yaml)\S+\.ya?ml/.test(text));
  assert.ok(files.length > 10);
  for (const { page, text } of files) {
    const folder = await tempFolder(t, { "vez.yaml": text });
    for (const [, name] of text.matchAll(/^(?:assets|templates): (\w+)/gm)) mkdirSync(join(folder, name));
    const env = Object.fromEntries([...text.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, made[name] ?? URLS[name] ?? "a-value-that-is-long-enough-for-a-key"]));
    const check = new Program(t, vezPath(), ["check"], env, { cwd: folder });
    assert.equal(await check.finished(), 0, `${page}: ${check.stderr}`);
  }
});

test("every `vez` command has the flags that the manual gives it", () => {
  const helps = new Map();
  const help = (words) => helps.get(`${words}`) ?? helps.set(`${words}`, execFileSync(vezPath(), [...words, "--help"], { encoding: "utf8" })).get(`${words}`);
  const uses = blocksIn("sh").flatMap(({ page, text }) => [...text.replaceAll("\\\n", " ").matchAll(/(?:^|[ /])vez ([a-z][^|&;#\n]*?)'?(?=[|&;#]|$)/gm)].map(([, line]) => ({ page, line })));
  // Other programs also name a user, a service or a container `vez`.
  const own = uses.filter(({ page, line }) => page !== "run/install.md" || /^(serve|reset)/.test(line));
  assert.ok(own.length > 30);
  for (const { page, line } of own) {
    const [first, second] = line.trim().split(/ +/);
    const words = help([first]).includes("Commands:") ? [first, second] : [first];
    for (const [flag] of line.replace(/'[^']*'/g, "").matchAll(/(?<= )--[a-z-]+/g)) assert.match(help(words), new RegExp(`${flag}\\b(?!-)`), `${page}: vez ${line}`);
  }
});

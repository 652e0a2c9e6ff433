// The dashboard's three languages say the same things.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "../support/programs.js";

const FOLDER = join(REPOSITORY, "web/dashboard");
const read = (name) => readFileSync(join(FOLDER, name), "utf8");
const wordsOf = (language) => Object.assign({}, ...readdirSync(join(FOLDER, "locales", language)).map((name) => JSON.parse(read(`locales/${language}/${name}`))));

for (const language of ["pt-BR", "es"]) {
  test(`${language} has the keys that English has, each with the same placeholders`, () => {
    const shape = (words) => Object.fromEntries(Object.entries(words).map(([key, text]) => [key, text && [...new Set(text.match(/\{\w+\}/g))].sort()]));
    assert.deepEqual(shape(wordsOf(language)), shape(wordsOf("en")));
  });
}

test("every key that the scripts spell out has words", () => {
  const scripts = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".js"));
  const keys = scripts.flatMap((name) => [...read(name).matchAll(/\bt\("([^"]+)"/g)].map(([, key]) => key));
  const english = wordsOf("en");
  assert.ok(keys.length > 100);
  assert.deepEqual(keys.filter((key) => !(key in english)), []);
});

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

test("no key is in two files", () => {
  const keys = readdirSync(join(FOLDER, "locales/en")).flatMap((name) => Object.keys(JSON.parse(read(`locales/en/${name}`))));
  assert.deepEqual(keys.filter((key, at) => keys.indexOf(key) !== at), []);
});

test("each of the server's error codes, and each kind of audit finding, has words", () => {
  const keysOf = (prefix, file, name) => {
    const [, variants] = readFileSync(join(REPOSITORY, "crates", file), "utf8").match(`pub enum ${name} \\{([^}]+)`);
    return variants.match(/(?<=^ {4})\w+/gm).map((variant) => `${prefix}.${variant.replace(/\B[A-Z]/g, "_$&").toLowerCase()}`);
  };
  const english = wordsOf("en");
  const keys = [...keysOf("error", "vez-app/src/error.rs", "Code"), ...keysOf("finding", "vez-audit/src/report.rs", "Kind")];
  assert.deepEqual(keys.filter((key) => !(key in english)), []);
});

test("every key that the scripts spell out has words", () => {
  const scripts = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".js"));
  const keys = scripts.flatMap((name) => [...read(name).matchAll(/\bt\("([^"]+)"/g)].map(([, key]) => key));
  const english = wordsOf("en");
  assert.ok(keys.length > 100);
  assert.deepEqual(keys.filter((key) => !(key in english)), []);
});

// The texts in the Rust sources that a person may be shown.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./programs.js";

const CRATES = join(REPOSITORY, "crates");

/** A comment, a raw string, bytes, a character, a string, or a bracket. */
const TOKEN = /\/\/.*|\br(#*)"[^]*?"\1|\bb"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|"(?<text>(?:\\[^]|[^"\\])*)"|(?<open>\[&str; \d+\] =\s*\[|(?:#!?)?\[|[\w:]*!?\()|(?<close>[)\]])/g;

/** What opens a log line, a panic, an attribute, a list of words, or a search in a text. */
const UNSEEN = /^(#!?\[|tracing::\w+!\(|expect\(|(debug_)?assert\w*!\(|panic!\(|unreachable!\(|\[&str[^]*|(contains|starts_with|replace|rsplit_once)\()$/;

/** The Rust files at these paths under crates/, which are files or folders. */
export function rustFiles(paths) {
  return paths.flatMap((path) => (path.endsWith(".rs") ? [path] : readdirSync(join(CRATES, path), { recursive: true }).map((name) => join(path, name)))).filter((name) => name.endsWith(".rs"));
}

/** A file's strings, with `{}` for their values. Those of tests, and those in `UNSEEN` other than in `#[error]`, are left out. */
export function textsIn(file) {
  const [source] = readFileSync(join(CRATES, file), "utf8").split(/#\[cfg\(test\)\]\s*mod \w+ \{/);
  const [texts, brackets] = [[], []];
  for (const { groups } of source.matchAll(TOKEN)) {
    if (groups.open) brackets.push(groups.open);
    else if (groups.close) brackets.pop();
    else if (groups.text && (brackets.at(-1) === "error(" || !brackets.some((open) => UNSEEN.test(open)))) texts.push(asTemplate(groups.text));
  }
  return texts;
}

function asTemplate(literal) {
  const text = literal.replace(/\\\n\s*/g, "").replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));
  // A text that ends in a colon has its value added later.
  return text.replace(/(\{\w*(:[^{} ]*)?\})+/g, "{}").replace(/: $/, ": {}");
}

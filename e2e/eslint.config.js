// Paths are relative to the repository's root, since ESLint checks nothing above its working folder.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["e2e/.venv/"] },
  js.configs.recommended,
  {
    // The tests run in Node, and hand some functions to the browser.
    files: ["e2e/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["web/**/*.js", "crates/**/*.js"],
    ignores: ["**/sw.js"],
    languageOptions: { ecmaVersion: 2020, sourceType: "script", globals: globals.browser },
  },
  {
    files: ["web/dashboard/**/*.js"],
    languageOptions: { ecmaVersion: 2022, sourceType: "module" },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "People's names are shown here. Build elements with `h`." })),
      ],
    },
  },
  {
    files: ["web/**/sw.js"],
    languageOptions: { ecmaVersion: 2020, sourceType: "script", globals: globals.serviceworker },
  },
];

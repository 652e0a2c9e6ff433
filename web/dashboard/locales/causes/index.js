// The server's messages, as gettext keeps them. A key is a format string from the Rust source, with `{}` for each value, or `"{}"`
// for one that is quoted. Its list has Portuguese, Spanish and, if the server's own words are not for an operator, plainer English.
//
// In a translation, `{0}` is the first value as it came. `{0|number}` and `{0|size}` format it, `{0|cause}` translates it as a
// message, and any other name after the bar is a group in phrases.js.
import assembled from "./assembled.js";
import parties from "./parties.js";
import people from "./people.js";
import sales from "./sales.js";
import settings from "./settings.js";
import setup from "./setup.js";
import sheets from "./sheets.js";

export { default as FIELDS } from "./fields.js";
export { default as PHRASES } from "./phrases.js";

/** The order of each list. */
export const ORDER = ["pt-BR", "es", "en"];

export const MESSAGES = { ...assembled, ...parties, ...people, ...sales, ...settings, ...setup, ...sheets };

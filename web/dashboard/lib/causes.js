// The server's English texts, in the operator's language.

/** Any text of the server's. One that is not known comes back as it is. @param {string} text */
export const cause = (text) => text;

/** The same as an element, which is marked as English if the text is not known. @param {string} text @param {"span" | "small"} [tag] */
export function causeElement(text, tag = "span") {
  return Object.assign(document.createElement(tag), { lang: "en", textContent: text });
}

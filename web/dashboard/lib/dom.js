// Building elements. Text only ever becomes text nodes, so nothing that people type is read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An element. A function is set as a handler, and `style` goes through the CSSOM, as the CSP demands.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id Of an element that is always there. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Makes `parent` hold `children`, changing only what differs, so that focus, a selection and a click
 * in progress survive a refresh. An element with another `data-key` is replaced, never reused.
 * Of the handlers, only `onclick` is carried over. So is whether a box is ticked.
 * @param {Element} parent @param {(Child | Child[])[]} children
 */
export function redraw(parent, ...children) {
  const wanted = nodes(children);
  const keys = new Set(wanted.map(keyOf));
  for (const old of [...parent.childNodes]) if (keyOf(old) !== null && !keys.has(keyOf(old))) old.remove();
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old === node) return;
    if (!old || old.nodeName !== node.nodeName || keyOf(old) !== keyOf(node)) parent.insertBefore(node, old ?? null);
    else if (old instanceof HTMLElement || old instanceof SVGElement) update(old, /** @type {HTMLElement} */ (node));
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** Hands the browser a file to save. @param {string} name @param {Blob} content */
export function save(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  return children.flat().flatMap((child) => (!child ? [] : [typeof child === "string" ? new Text(child) : child]));
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value !== false && value !== null && value !== undefined) set(element, name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {string} value */
function set(element, name, value) {
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {HTMLElement | SVGElement} old @param {HTMLElement | SVGElement} fresh */
function update(old, fresh) {
  // `aria-busy` belongs to the action that is running, and not to the figures.
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && name !== "aria-busy") old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) set(old, name, value);
  old.onclick = fresh.onclick;
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) old.checked = fresh.checked;
  redraw(old, [...fresh.childNodes]);
}

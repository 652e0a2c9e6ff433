// A stand-in for the WhatsApp Cloud API, as far as template messages with text parameters go.
import { randomBytes } from "node:crypto";
import { Refusal, isObject, startProvider } from "./provider.js";

const PHONE_NUMBER_ID = "106540352242922";
const LONGEST_BODY = 1024;

// Meta tells clients to go by the code alone, so even the rate limits come with a plain 400 here.
const ERRORS = {
  1: [500, "An unknown error occurred"],
  2: [503, "Service temporarily unavailable"],
  4: [400, "Application request limit reached"],
  10: [403, "Permission denied"],
  100: [400, "Invalid parameter"],
  190: [401, "Invalid OAuth access token"],
  368: [403, "Temporarily blocked for policy violations"],
  80007: [400, "Rate limit issues"],
  130429: [400, "Rate limit hit"],
  131000: [500, "Something went wrong"],
  131008: [400, "Required parameter is missing"],
  131009: [400, "Parameter value is not valid"],
  131016: [503, "Service unavailable"],
  131026: [400, "Message undeliverable"],
  131030: [400, "Recipient phone number not in allowed list"],
  131031: [403, "Account has been locked"],
  131042: [400, "Business eligibility payment issue"],
  131048: [400, "Spam rate limit hit"],
  131056: [400, "(Business Account, Consumer Account) pair rate limit hit"],
  131057: [500, "Account in maintenance mode"],
  132000: [400, "Number of parameters does not match the expected number of params"],
  132001: [404, "Template name does not exist in the translation"],
  132005: [400, "Translated text too long"],
  132012: [400, "Parameter format does not match format in the created template"],
  132015: [400, "Template is paused"],
  132018: [400, "There is an issue with the parameters in your template"],
};

function refusal(code, details, subcode) {
  const [status, title] = ERRORS[code];
  const data = { messaging_product: "whatsapp", details: details ?? title };
  const error = { message: `(#${code}) ${title}`, type: "OAuthException", code, error_subcode: subcode, error_data: data, fbtrace_id: "A1b2C3" };
  return new Refusal(status, { error });
}

/**
 * Gives a provider with the `phoneNumberId` and the `accessToken`. Errors are scripted by Meta's codes.
 *
 * `templates` maps each approved name to its `languages`, the number of `parameters` in its body, and
 * whether it has a URL `button` with a variable. Without `templates`, any well-formed one passes.
 */
export async function startWhatsApp(t, { templates } = {}) {
  const accessToken = `EAA${randomBytes(24).toString("hex")}`;

  function read({ method, path, headers, json }) {
    if (headers.authorization !== `Bearer ${accessToken}`) throw refusal(190);
    const [, version, id] = path.match(/^\/(v\d+\.\d)\/(\d+)\/messages$/) ?? [];
    if (method !== "POST" || !id) throw refusal(100, `Unsupported request: ${method} ${path}`);
    if (id !== PHONE_NUMBER_ID) throw refusal(100, `Object with ID '${id}' does not exist`, 33);
    const message = { ...readMessage(json), version, json };
    if (templates) checkAgainst(templates[message.template], message);
    const body = {
      messaging_product: "whatsapp",
      contacts: [{ input: json.to, wa_id: message.to.slice(1) }],
      messages: [{ id: `wamid.${randomBytes(24).toString("base64")}`, message_status: "accepted" }],
    };
    return { message, reply: { status: 200, body } };
  }

  return Object.assign(await startProvider(t, { read, refusal }), { phoneNumberId: PHONE_NUMBER_ID, accessToken });
}

function checkKeys(value, name, allowed) {
  if (!isObject(value)) throw refusal(100, `${name} must be a JSON object`);
  const unexpected = Object.keys(value).find((key) => !allowed.includes(key));
  if (unexpected) throw refusal(100, `Unexpected key "${unexpected}" on param "${name}"`);
}

function readMessage(json) {
  checkKeys(json, "message", ["messaging_product", "recipient_type", "to", "type", "template", "biz_opaque_callback_data"]);
  const { messaging_product: product, recipient_type: recipient = "individual", to, type, template } = json;
  if (product !== "whatsapp") throw refusal(100, "The parameter messaging_product is required");
  if (recipient !== "individual" || type !== "template") throw refusal(100, "Expected a template for an individual");
  if (typeof to !== "string") throw refusal(100, "The parameter to is required");
  if (!/^\+?[1-9]\d{7,14}$/.test(to)) throw refusal(131009, "The phone number is malformed");

  checkKeys(template, "template", ["name", "language", "components"]);
  checkKeys(template.language, "template.language", ["code", "policy"]);
  const { name, language, components = [] } = template;
  if (!/^[a-z0-9_]{1,512}$/.test(name ?? "") || !/^[a-z]{2,3}(_[A-Z]{2,3})?$/.test(language.code ?? "")) throw refusal(132001);
  if (!Array.isArray(components)) throw refusal(100, "template.components must be an array");
  return { to: to.replace(/^\+?/, "+"), template: name, language: language.code, ...readComponents(components) };
}

function readComponents(components) {
  const found = { parameters: [], button: undefined };
  for (const component of components) {
    checkKeys(component, "template.components", ["type", "sub_type", "index", "parameters"]);
    const { type, sub_type: subType, index, parameters = [] } = component;
    if (!Array.isArray(parameters)) throw refusal(100, "parameters must be an array");
    const texts = parameters.map(readText);
    if (type === "body") {
      if (texts.join("").length > LONGEST_BODY) throw refusal(132005);
      found.parameters = texts;
    } else if (type === "button") {
      if (subType !== "url" || !/^\d$/.test(index)) throw refusal(100, "A button needs the sub_type url and an index");
      if (texts.length !== 1) throw refusal(132000, "A URL button takes one parameter");
      [found.button] = texts;
    } else {
      throw refusal(132012, `The template has no variable in a ${type}`);
    }
  }
  return found;
}

function readText(parameter) {
  checkKeys(parameter, "parameters", ["type", "text", "parameter_name"]);
  const { type, text } = parameter;
  if (type !== "text") throw refusal(132012);
  if (typeof text !== "string" || !text) throw refusal(131008, "Parameter of type text is missing text value");
  if (/[\r\n\t]| {5}/.test(text)) throw refusal(132018, "Param text cannot have new-line/tab characters or more than 4 consecutive spaces");
  return text;
}

function checkAgainst(approved, { language, parameters, button }) {
  if (!approved?.languages.includes(language)) throw refusal(132001);
  if (parameters.length !== (approved.parameters ?? 0)) throw refusal(132000);
  if (approved.button && !button) throw refusal(131008, "Button of type Url requires a parameter");
  if (!approved.button && button) throw refusal(132018, "The template's button does not require parameters");
}

// A stand-in for Twilio's Messages resource.
import { randomBytes } from "node:crypto";
import { Refusal, startProvider } from "./provider.js";

const LONGEST_BODY = 1600;
const LONGEST_VALIDITY_S = 36_000;
const E164 = /^\+[1-9]\d{7,14}$/;

const ERRORS = {
  20003: [401, "Authenticate"],
  20004: [405, "Method not allowed"],
  20404: [404, "The requested resource was not found"],
  20429: [429, "Too many requests"],
  20500: [500, "Internal server error"],
  20503: [503, "Service unavailable"],
  21211: [400, "Invalid 'To' phone number"],
  21212: [400, "Invalid 'From' number"],
  21408: [400, "Permission to send an SMS has not been enabled for the region indicated by the 'To' number"],
  21602: [400, "Message body is required"],
  21603: [400, "A 'From' or 'MessagingServiceSid' parameter is required to send a message"],
  21604: [400, "A 'To' phone number is required"],
  21606: [400, "The 'From' phone number is not a valid message-capable number for this account"],
  21608: [400, "The 'To' phone number is not yet verified for this account"],
  21610: [400, "Attempt to send to unsubscribed recipient"],
  21611: [429, "This 'From' number has exceeded the maximum number of queued messages"],
  21612: [400, "Message cannot be sent with the current combination of 'To' and 'From'"],
  21614: [400, "'To' number is not a valid mobile number"],
  21617: [400, "The concatenated message body exceeds the 1600 character limit"],
  21624: [400, "Invalid validity period value"],
  21659: [400, "'From' is not a Twilio phone number or Short Code country mismatch"],
  21660: [400, "Mismatch between the 'From' number and the account"],
  21701: [400, "The Messaging Service does not exist"],
};

function refusal(code) {
  const [status, message] = ERRORS[code];
  return new Refusal(status, { code, message, more_info: `https://www.twilio.com/docs/errors/${code}`, status });
}

const newSid = (prefix) => prefix + randomBytes(16).toString("hex");

/**
 * Gives a provider with the `accountSid`, its `authToken`, and its two senders: the number `from`,
 * and the `messagingServiceSid`. Errors are scripted by Twilio's codes.
 */
export async function startTwilio(t, { from = "+15005550006" } = {}) {
  const account = { accountSid: newSid("AC"), authToken: newSid(""), messagingServiceSid: newSid("MG"), from };
  const authorization = `Basic ${btoa(`${account.accountSid}:${account.authToken}`)}`;

  function read({ method, path, headers, form }) {
    if (headers.authorization !== authorization) throw refusal(20003);
    if (path !== `/2010-04-01/Accounts/${account.accountSid}/Messages.json`) throw refusal(20404);
    if (method !== "POST") throw refusal(20004);
    const message = readMessage(Object.fromEntries(form), account);
    const { to, body } = message;
    const status = message.messagingServiceSid ? "accepted" : "queued";
    const resource = { sid: newSid("SM"), account_sid: account.accountSid, to, from: message.from ?? null, body, status, error_code: null };
    return { message, reply: { status: 201, body: resource } };
  }

  return Object.assign(await startProvider(t, { read, refusal }), account);
}

function readMessage(fields, account) {
  const { To: to, From: from, MessagingServiceSid: messagingServiceSid, Body: body, ValidityPeriod: validity } = fields;
  if (!to) throw refusal(21604);
  if (!E164.test(to)) throw refusal(21211);
  if (!from && !messagingServiceSid) throw refusal(21603);
  if (from && from !== account.from) throw refusal(E164.test(from) ? 21606 : 21212);
  if (messagingServiceSid && messagingServiceSid !== account.messagingServiceSid) throw refusal(21701);
  if (!body) throw refusal(21602);
  if (body.length > LONGEST_BODY) throw refusal(21617);
  if (validity !== undefined && !(/^[1-9]\d*$/.test(validity) && Number(validity) <= LONGEST_VALIDITY_S)) throw refusal(21624);
  return { to, from, messagingServiceSid, body, validityPeriod: validity && Number(validity), fields };
}

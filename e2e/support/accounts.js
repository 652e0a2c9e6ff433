// The shop's team and its named keys, made through the API.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";

export const PASSWORD = "correct horse battery";

/** The token in a one-time link, or in a text that has one. */
export const linkToken = (link) => link.match(/#link=(\S+)/)[1];

/** Gives a function that calls routes under /v1/admin as this caller. Each call must succeed, and gives its body. */
export function adminApi(vez, as = "admin") {
  return async (method, path, body) => {
    const reply = await vez.request(method, `/v1/admin${path}`, { as, body });
    assert.ok(reply.status < 300, `${method} ${path} answered ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
}

/** Invites someone, who uses their link. Gives the user, with a session's `token`. */
export async function addUser(vez, name, role, sales) {
  const api = adminApi(vez);
  const user = await api("POST", "/users", { name, email: `${name.toLowerCase()}@loja.example`, role, sales });
  return { ...user, ...(await api("POST", "/links/use", { token: linkToken(user.link), password: PASSWORD })) };
}

/** What an authenticator app shows for this secret, `periods` of 30 seconds from now. */
export function authenticatorCode(secret, periods = 0) {
  const bits = [...secret].map((letter) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0")).join("");
  const key = Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2)));
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(Math.floor(Date.now() / 30_000) + periods, 4);
  const hash = createHmac("sha1", key).update(counter).digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

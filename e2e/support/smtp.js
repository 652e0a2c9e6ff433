// A mail server: aiosmtpd, run by ../peers/mail_server.py.
import assert from "node:assert/strict";
import { join } from "node:path";
import { tempFolder } from "./lifetime.js";
import { Program, opensslPath } from "./programs.js";
import { received } from "./provider.js";
import { startPeer } from "./python.js";

/**
 * Gives the `host` and `port`, and what has happened so far: the messages `accepted`, the commands
 * `refused`, and the number of `connections`.
 *
 * - `login`, a `user` and a `password`, makes AUTH mandatory.
 * - `tls` is "starttls", which is then mandatory, or "implicit". The client must trust `certificateFile`.
 * - `replies` maps an address to the codes that its RCPT commands get in turn. The last one repeats,
 *   so `[451, 250]` fails once and `[550]` always.
 * - `dataReplies` lists the whole replies that messages get in turn. The last one repeats.
 * - `refusedSender` is an address whose MAIL commands get 550.
 * - `hangUpEvery` closes a connection once it has acknowledged that many messages.
 * - `dropAt` lists the messages, counted from 1, that are kept but answered by closing the connection.
 */
export async function startSmtp(t, { login, tls, replies, dataReplies, refusedSender, hangUpEvery, dropAt } = {}) {
  const files = tls ? await makeCertificate(t) : {};
  const settings = { ...login, tls, ...files, replies, data_replies: dataReplies, refused_sender: refusedSender, hang_up_every: hangUpEvery, drop_at: dropAt };
  const { program, port } = await startPeer(t, "mail_server", [JSON.stringify(settings)]);
  const events = (kind) =>
    program.stdout
      .split("\n")
      .slice(1, -1)
      .flatMap((line) => JSON.parse(line)[kind] ?? []);
  const server = {
    host: "127.0.0.1",
    port,
    certificateFile: files.certificate,
    get accepted() {
      return events("accepted");
    },
    get refused() {
      return events("refused");
    },
    get connections() {
      return events("connected").length;
    },
    received: (count, matches) => received(server, count, matches),
  };
  return server;
}

async function makeCertificate(t) {
  const folder = await tempFolder(t);
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const openssl = new Program(t, opensslPath(), [
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=mail".split(" "),
    // OpenSSL would mark it as an authority's, which rustls does not take from a server.
    ...["-addext", "basicConstraints=critical,CA:FALSE", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"],
    ...["-keyout", key, "-out", certificate],
  ]);
  assert.equal(await openssl.finished(), 0, openssl.stderr);
  return { key, certificate };
}

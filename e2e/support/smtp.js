// A mail server: aiosmtpd, run by ../peers/mail_server.py.
import { makeCertificate } from "./certificate.js";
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

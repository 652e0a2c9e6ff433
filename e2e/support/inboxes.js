// A mail server for crowds. The one in smtp.js judges each message and keeps all of it, which is too
// slow for tens of thousands. This one keeps only the plain text, by address.
import { createServer } from "node:net";
import { atEnd, until } from "./lifetime.js";
import { listen } from "./neighbours.js";

/** Gives the `host` and `port`, and the ways to read the mail. A message has its `text`, and the `token` of its link. */
export async function startInboxes(t) {
  const [byAddress, ids, sockets] = [new Map(), new Set(), new Set()];
  const inboxes = {
    host: "127.0.0.1",
    /** Is called with the address and the message, as each one comes. */
    onMessage: () => {},
    /** The messages to this address whose text matches. */
    of: (address, pattern) => (byAddress.get(address) ?? []).filter(({ text }) => pattern.test(text)),
    /** Waits for `count` of those. */
    received: (address, pattern, count = 1) =>
      until(`${address} has ${count} messages like ${pattern}`, () => inboxes.of(address, pattern).length >= count && inboxes.of(address, pattern)),
    get count() {
      return ids.size;
    },
  };

  function deliver(address, data) {
    // After a crash a message may come again, and mail programs show it once.
    const [, id] = data.match(/^Message-ID:\s+(\S+)/im);
    if (ids.has(id)) return;
    ids.add(id);
    const text = plainText(data);
    const message = { text, token: text.match(/\/w\/(\S+)/)?.[1] };
    byAddress.set(address, [...(byAddress.get(address) ?? []), message]);
    inboxes.onMessage(address, message);
  }

  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    converse(socket, deliver);
  });
  atEnd(t, async () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  inboxes.port = await listen(server);
  return inboxes;
}

function converse(socket, deliver) {
  let [unread, address, isData] = ["", "", false];
  // Vez may be killed halfway through a message.
  socket.on("error", () => {});
  socket.setEncoding("latin1").write("220 mail.test\r\n");
  socket.on("data", (more) => {
    unread += more;
    // The client waits for each reply, so nothing follows the end of a command or a message.
    if (!unread.endsWith(isData ? "\r\n.\r\n" : "\r\n")) return;
    if (isData) deliver(address, unread.replaceAll("\r\n..", "\r\n."));
    else address = unread.match(/^RCPT TO:<(.*)>/)?.[1] ?? address;
    isData = unread === "DATA\r\n";
    socket.write(isData ? "354 Go on\r\n" : unread === "QUIT\r\n" ? "221 Bye\r\n" : "250 OK\r\n");
    unread = "";
  });
}

/** The text is the first part of the message. */
function plainText(data) {
  const [, part] = data.split(`\r\n--${data.match(/boundary="(.+)"/)[1]}`);
  const [, headers, body] = part.match(/(.*?)\r\n\r\n(.*)/s);
  if (headers.includes("base64")) return Buffer.from(body, "base64").toString();
  const unquoted = () => body.replaceAll("=\r\n", "").replace(/=([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.from(headers.includes("quoted-printable") ? unquoted() : body, "latin1").toString();
}

// A sale with a shop and a mail server, for visitors who follow links in their e-mail.
import { emailTo } from "./channels.js";
import { startShop } from "./neighbours.js";
import { startSmtp } from "./smtp.js";
import { soldOut, startVez } from "./vez.js";

export const [ANA, BRUNO] = ["ana", "bruno"].map((name) => `${name}@example.com`);

/**
 * The sale is sold out unless `settings` say otherwise, and `server` has the options of `startSmtp`.
 * `mail` waits for the nth message to someone, and `link` gives the link in it.
 */
export async function startMailingSale(t, settings, server) {
  const [shop, smtp] = await Promise.all([startShop(t), startSmtp(t, server)]);
  const sale = { items: soldOut({ 41: 1, 42: 1 }), brand: { url: shop }, checkout_url: `${shop}/checkout`, ...settings };
  const vez = await startVez(t, sale, { config: { channels: { mail: emailTo(smtp) } } });
  const mail = async (to, nth = 1) => (await smtp.received(nth, (message) => message.to === to))[nth - 1];
  return { vez, smtp, mail, link: async (to, nth) => (await mail(to, nth)).text.match(/http:\S+/)[0] };
}

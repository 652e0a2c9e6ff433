// The host's requests. Each answers with the whole list, of which only the newest is kept.
/** @import { HostList, Party, Step } from "./parties.js" */
import { Problem, call, idempotencyKey, read } from "../lib/api.js";
import { confirmed } from "../lib/forms.js";
import { t } from "../lib/words.js";
import { calledRivals, hasTable, itemName, nameOf, namesOf } from "./parties.js";

/** Guests are standing there, so a try is given up sooner than elsewhere. */
const TRY_MS = 5_000;

/** @typedef {{text: string, undo?: () => Promise<unknown>}} Done What a step did, and the way back. */
/** @typedef {ReturnType<typeof hostDesk>} Desk */

/**
 * @param {string} path Of the sale. @param {HostList} first
 * @param {{changed: (isOwn: boolean) => void, done: (done: Done) => void}} tell `isOwn` is false for what a poll brought.
 */
export function hostDesk(path, first, tell) {
  let list = first;
  let changes = 0;

  async function refresh() {
    const before = changes;
    const fresh = await read(`${path}/parties`);
    // A change made meanwhile has brought a list that may be newer.
    if (before !== changes) return;
    list = fresh;
    tell.changed(false);
  }

  /** A request with a key is tried again if its answer is lost. @param {string} method @param {string} route @param {object} body @param {string} [once] */
  async function send(method, route, body, once) {
    const attempt = () => call(method, `${path}/parties${route}`, { body, once, signal: AbortSignal.timeout(TRY_MS) });
    /** @type {HostList} */
    const fresh = await attempt()
      .catch((error) => (once && error instanceof Problem && error.code === "offline" ? attempt() : Promise.reject(error)))
      .catch(async (error) => {
        if (!(error instanceof Problem && ["not_your_turn", "out_of_stock"].includes(error.code))) throw error;
        // Another host was first, so this screen is behind.
        await refresh().catch(() => {});
        throw new Problem({ code: error.code });
      });
    changes++;
    if (Date.parse(fresh.now) >= Date.parse(list.now)) list = fresh;
    tell.changed(true);
    return fresh;
  }

  /** @param {string | null} id */
  const find = (id) => [...list.parties, ...list.recent].find((party) => party.id === id);

  /** Asks before a table is taken from a party that was called. @param {Party} party @param {string} [item] */
  async function mayTakeTable(party, item) {
    // A call may have gone out since the last poll.
    await refresh();
    const rivals = calledRivals(list, find(party.id) ?? party, item);
    if (rivals.length === 0) return true;
    const help = t("host.take.help", { count: rivals.length, names: namesOf(rivals), name: nameOf(party) });
    return confirmed({ title: t("host.take.title"), help, confirm: t("host.take.confirm"), grave: true }, []);
  }

  /** @param {Party} party @param {Exclude<Step, "add">} name @param {string} [item] */
  async function step(party, name, item) {
    const needsTable = ["call", "seat"].includes(name) && (!hasTable(party) || (item ?? party.item) !== party.item);
    if (needsTable && !(await mayTakeTable(party, item))) return;
    const hadTables = list.parties.filter(hasTable).map(({ id }) => id);
    await send("POST", `/${party.id}/step`, { step: name, item }, idempotencyKey());
    const next = list.parties.filter((other) => hasTable(other) && other.id !== party.id && !hadTables.includes(other.id));
    const text = t(`host.did.${name}`, { name: nameOf(party), item: itemName(list, (find(party.id) ?? party).item) });
    tell.done({ text: next.length > 0 ? `${text} ${t("host.did.next", { names: namesOf(next) })}` : text, undo: () => undo(party, name) });
  }

  /** @param {Party} party @param {Step[]} names The last step first. */
  async function undo(party, ...names) {
    if (names[0] === "free" && !(await mayTakeTable(party, party.item ?? undefined))) return;
    for (const name of names) await send("POST", `/${party.id}/undo`, { step: name }, idempotencyKey());
    tell.done({ text: t("host.did.undo", { name: nameOf(party) }) });
  }

  /** @param {object} details @param {string} once */
  async function add(details, once) {
    const party = find((await send("POST", "", details, once)).changed);
    if (party) tell.done({ text: t("host.did.add", { name: nameOf(party) }), undo: () => undo(party, "add") });
    return party;
  }

  /** If the table has gone meanwhile, the party stays on the list. @param {number} size @param {string} item @param {string} once */
  async function seatWalkIn(size, item, once) {
    const party = await add({ size, item: !list.has_seats && list.items.length > 1 ? item : undefined }, once);
    if (!party || (party.item !== item && !(await mayTakeTable(party, item)))) return;
    await send("POST", `/${party.id}/step`, { step: "seat", item }, idempotencyKey());
    tell.done({ text: t("host.did.seat", { name: nameOf(party), item: itemName(list, item) }), undo: () => undo(party, "seat", "add") });
  }

  /** @param {Party} party @param {object} edits */
  async function edit(party, edits) {
    await send("PATCH", `/${party.id}`, edits);
    tell.done({ text: t("host.did.edit", { name: nameOf(find(party.id) ?? party) }) });
  }

  return { list: () => list, find, refresh, step, undo, add, seatWalkIn, edit };
}

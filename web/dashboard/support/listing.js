// A sale's list that is searched as the operator types, and is read less often than the figures.
/** @import { Watched } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { pager } from "../lib/pager.js";
import { t } from "../lib/words.js";
import { MAX_SEARCH_LENGTH } from "../sale/order.js";

const EVERY_MS = 2_000;

/** A search reads every order, so a slow one rests this many times as long as it took. */
const REST_FACTOR = 5;

const TYPING_PAUSE_MS = 250;

/** @param {Watched} sale @param {string} path @param {() => string[][]} chosen The query's other parameters. Empty ones are left out. */
export function listing(sale, path, chosen) {
  const search = h("input", { type: "search", name: "q", maxlength: MAX_SEARCH_LENGTH, placeholder: t("orders.search_hint"), autocomplete: "off", autocapitalize: "none", oninput: typed });
  const chosenFilter = () => [...chosen(), ["q", search.value.trim()]].filter(([, value]) => value);
  let filter = chosenFilter();
  let readPage = pager(path, reload, filter);
  let [due, typing, reloads] = [0, 0, 0];

  function typed() {
    clearTimeout(typing);
    typing = setTimeout(() => search.isConnected && filterAnew(), TYPING_PAUSE_MS);
  }

  function filterAnew() {
    filter = chosenFilter();
    readPage = pager(path, reload, filter);
    return reload();
  }

  function reload() {
    due = 0;
    reloads++;
    return sale.refresh();
  }

  /** Gives nothing if it is too soon, or if the list changed meanwhile and another reading is on its way. */
  async function readIfDue() {
    if (Date.now() < due) return;
    const [started, asked] = [Date.now(), reloads];
    const page = await readPage();
    if (asked !== reloads) return;
    due = started + Math.max(EVERY_MS, REST_FACTOR * (Date.now() - started));
    return page;
  }

  return { search, filter: () => filter, filterAnew, reload, readIfDue };
}

// Trying a draft on a simulated crowd, with the outcome in plain words.
/** @import { ShownDraft } from "./kinds.js" */
import { minutes } from "../host/parties.js";
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { field, form, submitButton } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { card } from "../lib/parts.js";
import { duration, hasWords, t } from "../lib/words.js";
import { KINDS, draftPath } from "./kinds.js";

const MAX_CROWD = 100_000;

/** Parties in one evening. */
const MAX_PARTIES = 2_000;

/** @typedef {{seated: number, walk_aways: number, no_shows: number, quote_error: number | null}} Evening */

/**
 * Times are in seconds from the opening, or from the draw.
 * @typedef {Record<"crowd" | "units" | "unsold" | "peak_checkouts" | "peak_active" | "too_slow" | "shut_out" | "revenue", number>
 *   & Record<"half_sold_after" | "sold_out_after" | "usual_wait" | "longest_wait", number | null>
 *   & {held_back_by: string | null, lots: {name: string, after: number}[], evening?: Evening}} Rehearsal
 */

/** @param {ShownDraft} opened @param {() => Promise<void>} save */
export function rehearsalCard(opened, save) {
  let draft = opened;
  const size = KINDS[draft.kind].hosting ? { max: MAX_PARTIES, value: 50 } : { max: MAX_CROWD, value: 1_000 };
  const crowd = h("input", { name: "crowd", type: "number", min: 1, required: true, ...size });
  const outcome = h("div", { role: "status", id: "outcome" });
  const rehearse = async () => {
    await save();
    const tried = draft;
    if (!tried.resolved) return redraw(outcome, h("p", { class: "help" }, t("rehearsal.not_yet")));
    const result = await call("GET", `${draftPath(tried.id)}/rehearsal?crowd=${crowd.valueAsNumber}`);
    if (tried === draft) redraw(outcome, h("ul", { class: "remarks" }, sentences(result, tried).map((text) => text && h("li", {}, text))));
  };
  const controls = form([field(t("rehearsal.crowd"), crowd)], [submitButton(t("rehearsal.run"), "")], rehearse);
  controls.className = "inline";
  return {
    element: card({ title: t("rehearsal.title"), help: t("rehearsal.help"), id: "rehearsal" }, controls, outcome),
    /** An outcome is only true of the settings that it was made with. @param {ShownDraft} latest */
    show(latest) {
      draft = latest;
      outcome.replaceChildren();
    },
  };
}

/** @param {Rehearsal} result @param {ShownDraft} draft */
function sentences(result, { kind, resolved }) {
  const { crowd, units, unsold, sold_out_after, half_sold_after, usual_wait, longest_wait, too_slow, shut_out, revenue, held_back_by } = result;
  if (result.evening) return eveningSentences(result, result.evening);
  const soldOut = t(kind === "raffle" ? "rehearsal.sold_out_draw" : "rehearsal.sold_out", { units, time: duration(sold_out_after) });
  return [
    t("rehearsal.people", { count: crowd }),
    units === 0 && kind !== "waiting_room" && t("rehearsal.no_units"),
    units > 0 && (unsold === 0 && sold_out_after !== null ? soldOut : t("rehearsal.unsold", { sold: units - unsold, units })),
    units > 1 && half_sold_after !== null && t("rehearsal.half", { time: duration(half_sold_after) }),
    ...result.lots.map(({ name, after }) => t("rehearsal.lot", { name, time: duration(after) })),
    revenue > 0 && t("rehearsal.revenue", { amount: money(revenue, resolved?.currency) }),
    usual_wait !== null && t("rehearsal.wait", { usual: duration(usual_wait), longest: duration(longest_wait) }),
    units > 0 ? t("rehearsal.checkouts", { count: result.peak_checkouts }) : kind === "waiting_room" && t("rehearsal.active", { count: result.peak_active }),
    too_slow > 0 && t("rehearsal.too_slow", { count: too_slow }),
    shut_out > 0 && t("rehearsal.shut_out", { count: shut_out }),
    hasWords(`rehearsal.brake.${held_back_by}`) && t(`rehearsal.brake.${held_back_by}`),
  ];
}

/** @param {Rehearsal} result @param {Evening} evening */
function eveningSentences({ crowd, usual_wait, longest_wait }, { seated, walk_aways, no_shows, quote_error }) {
  const hasWaits = usual_wait !== null && longest_wait !== null && longest_wait >= 60;
  return [
    t("rehearsal.parties", { count: crowd }),
    t("rehearsal.seated", { count: seated }),
    hasWaits ? t("rehearsal.party_wait", { usual: minutes(usual_wait), longest: minutes(longest_wait) }) : seated > 0 && t("rehearsal.no_wait"),
    walk_aways > 0 && t("rehearsal.walk_aways", { count: walk_aways }),
    no_shows > 0 && t("rehearsal.no_shows", { count: no_shows }),
    hasWaits && quote_error !== null && t("rehearsal.quote_error", { time: minutes(quote_error) }),
  ];
}

// What the door says about a ticket: in large words, in colour, and with a sound.
/** @import { Child } from "../lib/dom.js" */
/** @import { Icon } from "../lib/icons.js" */
/** @import { Checked, DoorSale } from "./requests.js" */
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { hasWords, t } from "../lib/words.js";
import { admissionText, admittedText } from "../sale/tickets.js";

/** @type {Record<string, [tone: string, icon: Icon]>} */
const LOOKS = {
  admitted: ["go", "check"],
  valid: ["info", "ticket"],
  undone: ["info", "ticket"],
  checking: ["", "clock"],
  already_admitted: ["halt", "stop"],
  void: ["halt", "stop"],
  unknown: ["halt", "stop"],
  wrong_door: ["doubt", "alert"],
  failed: ["doubt", "alert"],
};

/** @param {string} result @param {(Child | Child[])[]} content */
export function resultCard(result, ...content) {
  const [tone, name] = LOOKS[result] ?? LOOKS.failed;
  const help = hasWords(`result.${result}.help`) && h("p", {}, t(`result.${result}.help`));
  return h("div", { class: `result ${tone}`, "data-result": result }, h("h2", {}, icon(name), t(`result.${result}`)), help, ...content);
}

/** @param {DoorSale} sale @param {Checked} checked */
export function ticketFacts(sale, { result, ticket, item, order }) {
  const { tickets } = order;
  const admissions = tickets.find(({ id }) => id === ticket)?.admissions ?? [];
  const doors = sale.doors.filter(({ items }) => items.includes(item)).map(({ id }) => id);
  return [
    result !== "admitted" && admissions.map((admission) => h("p", { class: "large" }, admissionText(admission, sale.time_zone))),
    result === "wrong_door" && h("p", { class: "large" }, t("door.go_to", { doors: doors.join(", ") || t("door.all") })),
    h("div", {}, h("p", { class: "large" }, sale.items[item] ?? item), h("p", {}, order.name ?? t("orders.no_name")), h("small", {}, [order.code, tickets.length > 1 && admittedText(tickets)].filter(Boolean).join(" · "))),
  ].flat();
}

/** @type {AudioContext | undefined} */
let audio;

/** A browser allows sound only once it has been started in a tap. */
export function allowSound() {
  audio ??= new AudioContext();
  void audio.resume().catch(() => {});
}

/** One short high note for a ticket that comes in, and a long low one for any other. @param {boolean} isIn */
export function signalResult(isIn) {
  if (!audio) return;
  navigator.vibrate?.(isIn ? 60 : [200, 80, 200]);
  const note = new OscillatorNode(audio, { type: isIn ? "sine" : "square", frequency: isIn ? 1200 : 220 });
  note.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  note.start();
  note.stop(audio.currentTime + (isIn ? 0.12 : 0.5));
}

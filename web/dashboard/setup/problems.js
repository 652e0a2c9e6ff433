// The notice that something from the set-up is saved, and not in use.
import { can, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { note } from "../team/parts.js";

/** An element that fills itself. If the shop cannot be read, the view under it says why. */
export function problemsNotice() {
  read("v1/admin/shop").then((shop) => showProblems(shop.problems), () => {});
  return h("div", { id: "setup-problems", role: "status" });
}

/** @param {string[]} problems Each is `shop`, or a path such as `channels.mail`. */
export function showProblems(problems) {
  const places = problems.map((path) => {
    const [tab, name] = path.split(".");
    const label = name ? `${t(`setup.${tab}`)}: ${name}` : t(`setup.${tab}`);
    return can("setup") ? h("a", { href: `#/setup/${tab}` }, label) : h("span", {}, label);
  });
  const notice = places.length > 0 && note("bad", h("strong", {}, t(can("setup") ? "setup.problems" : "setup.problems_tell")), h("div", { class: "buttons" }, places));
  document.getElementById("setup-problems")?.replaceChildren(...(notice ? [notice] : []));
}

// Chooses the view that the address's hash names, and draws the bar above it.
import { isSignedIn, news, signOut } from "./lib/api.js";
import { byId, h, setText } from "./lib/dom.js";
import { LANGUAGES, language, t, useLanguage } from "./lib/texts.js";
import { button, explain, heading } from "./lib/ui.js";
import { saleView } from "./sale/frame.js";
import { newSaleView } from "./sale/settings.js";
import { peopleView } from "./views/people.js";
import { salesView } from "./views/sales.js";
import { signInView } from "./views/sign-in.js";

/** Aborted when the view is left, which stops its polling. */
let visit = new AbortController();

/** @param {AbortSignal} signal */
function chooseView(signal) {
  if (location.hash.startsWith("#key=")) {
    const key = location.hash.slice("#key=".length);
    history.replaceState(null, "", "#/");
    return signInView(decodeURIComponent(key));
  }
  if (!isSignedIn()) return signInView();
  const [, section, id, tab] = location.hash.split("/");
  if (section === "sales" && id) return saleView(id, tab ?? "", signal);
  if (section === "people") return peopleView(id);
  if (section === "new") return newSaleView();
  return salesView(signal);
}

/** @param {unknown} error */
function failureView(error) {
  return h("div", { class: "card notice-page" }, heading(t("error.title")), h("p", {}, explain(error)), button(t("error.retry"), show));
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const main = byId("view");
  // What a session showed must not outlast it.
  if (!isSignedIn()) byId("toast").replaceChildren();
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  const view = await Promise.resolve(signal).then(chooseView).catch(failureView);
  if (signal.aborted) return;
  drawBar();
  main.replaceChildren(view);
  scrollTo(0, 0);
  document.title = `${main.querySelector("h1")?.textContent} · Vez`;
  /** @type {HTMLElement | null} */ (main.querySelector("[data-focus]") ?? main.querySelector("h1"))?.focus({ preventScroll: true });
}

function drawBar() {
  const inPeople = location.hash.startsWith("#/people");
  const options = Object.entries(LANGUAGES).map(([code, name]) => h("option", { value: code, lang: code, selected: code === language }, name));
  const picker = h("select", { id: "language", "aria-label": t("bar.language") }, ...options);
  picker.addEventListener("change", async () => {
    await useLanguage(picker.value);
    await show();
    byId("language").focus();
  });
  const links = h(
    "nav",
    { "aria-label": t("bar.sections") },
    h("a", { href: "#/", "aria-current": !inPeople && "true" }, t("sales.title")),
    h("a", { href: "#/people", "aria-current": inPeople && "true" }, t("people.title")),
  );
  const logo = h("span", { class: "logo" }, h("img", { src: "admin/icon.svg", alt: "", width: 28, height: 28 }), "Vez");
  const tools = h("div", { class: "tools" }, picker, isSignedIn() && button(t("bar.sign_out"), signOut, { id: "sign-out" }));
  byId("top").replaceChildren(h("div", { class: "bar" }, logo, isSignedIn() && links, tools));
}

await useLanguage();
addEventListener("hashchange", show);
news.addEventListener("session", show);
news.addEventListener("lost", () => setText(byId("connection"), t("connection.lost")));
news.addEventListener("reached", () => setText(byId("connection"), ""));
await show();

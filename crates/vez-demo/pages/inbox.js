// @ts-check
// Brings new notes into the inbox, leaving those already there in place.
(() => {
  "use strict";

  const notes = /** @type {HTMLElement} */ (document.getElementById("notes"));
  const polite = /** @type {HTMLElement} */ (document.getElementById("polite"));

  async function refresh() {
    const reply = await fetch(location.href, { cache: "no-store" });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const next = page.getElementById("notes");
    if (!next) return;
    for (const note of [...notes.children]) if (!page.getElementById(note.id)) note.remove();
    const fresh = [...next.children].filter((note) => !document.getElementById(note.id));
    notes.prepend(...fresh);
    if (fresh.length) polite.textContent = (fresh[0].querySelector("h2") || fresh[0]).textContent;
  }

  async function loop() {
    // The next round makes up for one that fails.
    if (!document.hidden) await refresh().catch(() => {});
    setTimeout(loop, 1500);
  }

  setTimeout(loop, 1500);
})();

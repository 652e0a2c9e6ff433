// @ts-check
// Shows a Web Push message, {title, body, url, tag}. It caches nothing and controls no page.
(() => {
  "use strict";

  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

  worker.addEventListener("install", () => worker.skipWaiting());

  worker.addEventListener("push", (event) => {
    if (!event.data) return;
    const { title, body, url, tag } = event.data.json();
    // Without `renotify`, a reminder would replace its offer in silence.
    const options = { body, data: url, tag: tag || "", renotify: !!tag };
    event.waitUntil(worker.registration.showNotification(title, options));
  });

  /** A tab that is already there brings itself up to date once it is visible. @param {string} url */
  async function open(url) {
    const page = new URL(url, location.href);
    const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
    const tab = tabs.find((tab) => tab.url.split(/[?#]/)[0] === page.origin + page.pathname);
    return tab ? tab.focus() : worker.clients.openWindow(page.href);
  }

  worker.addEventListener("notificationclick", (event) => {
    event.notification.close();
    if (event.notification.data) event.waitUntil(open(event.notification.data));
  });
})();

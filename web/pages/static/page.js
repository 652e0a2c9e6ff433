// @ts-check
// Keeps the page current. Everything also works without this file.
(() => {
  "use strict";

  /**
   * @typedef {{revision: string, poll_after_ms: ?number, position: ?string, eta: ?string,
   *   progress: ?number, countdown_ms: ?number, follow?: Follow}} Status
   * @typedef {{revision: string, reached: ?number, rank: ?number, position: ?number,
   *   first_position: ?number, ask_after_ms: number}} Follow
   * @typedef {{revision: string, reached: number, near: number, marks: number[][], likely_marks: number,
   *   waits: ?[number, string][], separator: string, paused: boolean, all_held: boolean,
   *   message: ?string, items: string, labels: (?string)[]}} Line
   * @typedef {{ms: number, wall: number, steady: number}} Timer
   */

  const TURNS = ["choosing", "admitted", "entry_offer", "party_called"];
  /** @type {Record<string, number>} */
  const OPENING_SPREAD_MS = { scheduled: 1000, join: 1000, lobby: 3000 };
  const DOUBLE_TAP_MS = 500;
  const COPIED_MS = 5000;
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const data = main.dataset;
  /** @param {string} id */
  const $ = (id) => document.getElementById(id);
  const isTurn = () => TURNS.includes(data.scene || "");
  const pageUrl = () => data.page || location.href;

  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  let cameBack = !!visit && visit.type === "back_forward";
  let title = document.title;
  let pollTimer = 0;
  let tickTimer = 0;
  let acceptTimer = 0;
  let failures = 0;
  let retryAfter = 0;
  let spokeAt = performance.now();
  let warned = false;
  let advanced = false;
  /** @type {?AbortController} */
  let polling = null;
  /** @type {?Timer} */
  let clock = null;
  /** Far from its turn, the page polls the line's public document until `ask` runs out. @type {?(Follow & {ask: Timer, unseen: boolean})} */
  let following = null;
  /** Buttons whose form is on its way. @type {Set<Element>} */
  const pressed = new Set();
  let queue = Promise.resolve();
  /** @type {{id: string, at: number}} */
  let lastTap = { id: "", at: 0 };

  /** @param {string} id */
  function read(id) {
    const element = $(id);
    return (element && element.textContent) || "";
  }

  /** @param {string} id @param {string} text */
  function write(id, text) {
    const element = $(id);
    if (element && element.textContent !== text) element.textContent = text;
  }

  /** @param {string} id @param {string} name */
  function datum(id, name) {
    const element = $(id);
    return (element && element.dataset[name]) || "";
  }

  /** @param {string} id */
  function focus(id) {
    const element = $(id);
    if (element) element.focus({ preventScroll: id === "heading" });
  }

  // Countdown

  /** @param {number} ms */
  const timer = (ms) => ({ ms, wall: Date.now(), steady: performance.now() });

  /**
   * The steady clock may stop while a phone sleeps and the wall clock may be set back, so the one
   * that ran further wins. Every poll corrects both.
   * @param {Timer} timer
   */
  const timeLeft = ({ ms, wall, steady }) => ms - Math.max(Date.now() - wall, performance.now() - steady);

  /** @param {?number} ms */
  function setClock(ms) {
    clock = ms === null ? null : timer(ms);
    tick();
  }

  function tick() {
    clearTimeout(tickTimer);
    if (!clock) return;
    const left = timeLeft(clock);
    const s = Math.max(0, Math.ceil(left / 1000));
    const parts = [Math.floor(s / 60) % 60, s % 60];
    if (s >= 3600) parts.unshift(Math.floor(s / 3600) % 24);
    const days = s >= 86400 ? Math.floor(s / 86400) + "d " : "";
    write("countdown", days + parts.map((n, i) => String(n).padStart(i ? 2 : 1, "0")).join(":"));

    if (s > 20) warned = false;
    else if (s && !warned) {
      warned = true;
      write("polite", datum("countdown", "warning"));
    }
    if (left > 0) tickTimer = setTimeout(tick, (left % 1000) + 10);
    // At an opening, the whole crowd reaches zero together.
    else if (clock.ms > 0 && !failures) schedule(Math.random() * (OPENING_SPREAD_MS[data.scene || ""] || 0));
  }

  // Updating the page

  /** @param {Node} node */
  const key = (node) => (node instanceof Element ? [node.tagName, node.id, node.className].join() : "");
  /** @param {Node} node */
  const children = (node) => [...node.childNodes].filter((n) => key(n) || (n.nodeValue || "").trim());

  /**
   * Makes `old` like `next` while keeping its nodes, and with them focus, typed values, a tap in
   * progress and a screen reader's place.
   * @param {Node} old @param {Node} next
   */
  function patch(old, next) {
    if (!(old instanceof Element && next instanceof Element)) {
      if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
      return;
    }
    if (old.hasAttribute("data-keep")) return;
    for (const { name } of [...old.attributes]) {
      if (name !== "open" && name !== "aria-busy" && !next.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of [...next.attributes]) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    if (old instanceof HTMLInputElement && old.disabled) old.checked = false;

    const spare = children(old);
    const wanted = children(next).map((node) => {
      const at = spare.findIndex((n) => key(n) === key(node));
      if (at < 0) return node;
      patch(spare[at], node);
      return spare.splice(at, 1)[0];
    });
    spare.forEach((node) => node.remove());
    wanted.forEach((node, i) => {
      const there = children(old)[i] || null;
      if (there !== node) old.insertBefore(node, there);
    });
  }

  const news = () => [...main.querySelectorAll("#heading, .news:not([hidden])")].map((n) => n.textContent);

  /** Reads out the news that is not among the `known`. @param {(?string)[]} known */
  function announce(known) {
    const fresh = news().filter((text) => !known.includes(text));
    if (fresh.length) write("polite", fresh.join(" "));
  }

  /** @param {string} html @param {boolean} acted Whether this answers the visitor's own action. */
  function swap(html, acted) {
    const page = new DOMParser().parseFromString(html, "text/html");
    const next = page.querySelector("main[data-scene]");
    const panel = page.getElementById("panel");
    if (!next || !panel) throw new Error("Not a page of this sale");
    next.querySelectorAll("noscript").forEach((node) => node.remove());

    const moved = next.getAttribute("data-scene") !== data.scene;
    // The error page lacks the brand, which is outside <main>.
    if (moved && data.scene === "error") return location.replace(next.getAttribute("data-page") || pageUrl());
    const notice = $("notice");
    if (notice && !moved && !acted && !page.querySelector('#notice, [data-link="failed"], #news-bounced, #news-link-failed')) panel.prepend(notice.cloneNode(true));
    // The server asks about a higher total only once, and the question must outlast an update.
    const [question, choice] = [$("new-price"), page.getElementById("choose")];
    if (question && choice && !moved) choice.before(question.cloneNode(true));
    const known = news();
    const focused = document.activeElement;
    patch(main, next);
    document.title = title = page.title;
    const [icon, nextIcon] = [$("icon"), page.getElementById("icon")];
    if (icon && nextIcon) patch(icon, nextIcon);

    if (moved || (focused && !focused.isConnected)) focus("heading");
    if (moved) {
      advanced = false;
      scrollTo(0, 0);
      write("polite", "");
      write("urgent", isTurn() ? title : "");
      const allowed = !navigator.userActivation || navigator.userActivation.hasBeenActive;
      if (isTurn() && allowed && navigator.vibrate) navigator.vibrate([200, 100, 200]);
    } else {
      announce(known);
      if (acted) focus("notice");
    }
    start();
  }

  /**
   * A form is never replaced under the visitor's hands, but a turn that comes meanwhile must not
   * pass unseen.
   * @param {HTMLAnchorElement} link @param {AbortController} control
   */
  async function watchLine(link, control) {
    const page = new DOMParser().parseFromString((await request(link.href, control)).text, "text/html");
    const next = page.querySelector("main");
    const came = !!next && TURNS.includes(next.dataset.scene || "");
    if (came && link.hidden) write("urgent", read(link.id));
    link.hidden = !came;
    // The other device has taken the place.
    if (next && data.scene === "move" && !("place" in next.dataset)) location.replace(link.href);
  }

  /** @param {Pick<Status, "position" | "eta" | "progress">} status */
  function showStanding(status) {
    const before = read("position");
    if (before && status.position && status.position !== before) {
      write("position", status.position);
      document.title = title = title.replace(before, status.position);
      if (performance.now() - spokeAt > 60000) {
        spokeAt = performance.now();
        write("polite", read("standing"));
      }
    }
    write("eta", status.eta || datum("eta", "none"));
    const bar = $("progress");
    if (bar) bar.setAttribute("value", String(status.progress || 0));
  }

  /** @param {Status} status */
  function update(status) {
    showStanding(status);
    follow(status.follow);
    if (status.poll_after_ms === null) delete data.poll;
    else data.poll = String(status.poll_after_ms);
    schedule();
    setClock(status.countdown_ms);
  }

  // Following the line

  /** @param {Follow} [own] */
  function follow(own) {
    const can = own && data.progress && !("still" in data);
    following = can ? { ...own, ask: timer(own.ask_after_ms), unseen: document.hidden } : null;
  }

  /** @param {string} id @param {boolean} shown */
  function show(id, shown) {
    const element = $(id);
    if (element) element.hidden = !shown;
  }

  /**
   * Gives `parent` a child with this text, or removes that child if there is no text.
   * @param {?Element} parent @param {string} selector @param {?string} text @param {(parent: Element) => Element} add
   */
  function setChild(parent, selector, text, add) {
    const child = parent && (parent.querySelector(selector) || (text && add(parent)));
    if (!child) return;
    if (!text) child.remove();
    else if (child.textContent !== text) child.textContent = text;
  }

  /** @param {Line} line */
  function showNews(line) {
    show("news-paused", line.paused);
    show("news-all-held", line.all_held);
    setChild($("panel"), "#message", line.message, (panel) => {
      const message = Object.assign(document.createElement("p"), { id: "message", className: "news urgent" });
      return panel.insertBefore(message, panel.firstChild);
    });
    main.querySelectorAll("#wants .option .name").forEach((name, i) => {
      const add = () => name.appendChild(Object.assign(document.createElement("small"), { className: "gone" }));
      setChild(name, ".gone", line.labels[Number(line.items[i])], add);
    });
  }

  /**
   * Each figure here is one that the true position cannot be above. So the least of them is
   * honest, and never goes up.
   * @param {Follow} own @param {Line} line
   */
  function showPosition(own, line) {
    if (!own.rank || !own.position) return;
    const { rank } = own;
    const behind = line.marks.filter((mark) => mark[0] < rank).length;
    const [before, after] = [line.marks[behind - 1], line.marks[behind]];
    const reached = Math.max(own.reached || 0, line.reached);
    const bounds = [own.position - reached + (own.reached || 0), before ? before[1] + rank - before[0] : Infinity, after ? after[1] : Infinity];
    const position = Math.max(1, Math.min(...bounds));
    Object.assign(own, { position, reached });

    // Between two marks, the page keeps what its own last poll said.
    if (behind !== line.likely_marks) show("news-unlikely", behind > line.likely_marks);
    const wanted = [...main.querySelectorAll("#wants .option")].flatMap((option, i) => (option.getAttribute("aria-pressed") === "true" ? line.items[i] : []));
    const isHopeless = main.querySelector("#news-unlikely:not([hidden])") || (wanted.length && wanted.every((state) => state === "2"));
    const wait = line.waits && !isHopeless && (line.waits.find(([last]) => position <= last) || [0, read("eta")]);
    showStanding({
      position: String(position).replace(/\B(?=(\d{3})+$)/g, line.separator),
      eta: wait ? wait[1] : null,
      progress: Math.floor(100 - (100 * position) / (own.first_position || position)),
    });
  }

  /** Returns whether that was enough, so that the page need not ask about its own place. @param {AbortController} control */
  async function followLine(control) {
    const own = following;
    // If the document keeps failing, the page's own status may still work.
    if (!own || failures > 1 || timeLeft(own.ask) <= 0 || (clock && timeLeft(clock) <= 0)) return false;
    const reply = await request(data.progress || "", control, undefined, true);
    /** @type {?Line} */
    const line = reply.ok ? JSON.parse(reply.text) : null;
    if (!line || line.revision !== own.revision || (own.rank && own.rank <= line.near)) return false;
    const known = news();
    showNews(line);
    showPosition(own, line);
    announce(known);
    schedule();
    return true;
  }

  // Talking to the server

  /**
   * @param {string} url @param {AbortController} control @param {URLSearchParams} [body]
   * @param {boolean} [isShared] Whether the reply is the same for everyone, so that a cache may give it.
   */
  async function request(url, control, body, isShared) {
    const timeout = setTimeout(() => control.abort(), 10000);
    try {
      // A turn must not start, or count as seen, while nobody is looking.
      const headers = new Headers(document.hidden ? { "Vez-Hidden": "1" } : {});
      /** @type {RequestInit} */
      const options = isShared ? { credentials: "omit" } : { method: body ? "POST" : "GET", body, headers, cache: "no-store" };
      const reply = await fetch(url, { ...options, signal: control.signal });
      const wait = reply.headers.get("Retry-After") || "";
      retryAfter = Number(wait) * 1000 || Date.parse(wait) - Date.parse(reply.headers.get("Date") || "") || 0;
      if (reply.status >= 500 || reply.status === 429) throw new Error("Busy");
      return { ok: reply.ok, text: await reply.text() };
    } finally {
      clearTimeout(timeout);
    }
  }

  function succeeded() {
    failures = 0;
    write("connection", "");
  }

  /** Returns the milliseconds until the next try. */
  function failed() {
    const backoff = Math.min(15000, 1000 * 2 ** failures++);
    write("connection", datum("connection", "place" in data ? "textPlace" : "text"));
    const wait = Math.max(retryAfter, backoff / 2) + (Math.random() * backoff) / 2;
    schedule(wait);
    retryAfter = 0;
    return wait;
  }

  /** @param {number} [ms] */
  function schedule(ms = Math.min(Number(data.poll), following ? Math.max(0, timeLeft(following.ask)) : Infinity)) {
    clearTimeout(pollTimer);
    if (ms >= 0) pollTimer = setTimeout(poll, ms);
  }

  /** @param {AbortController} control */
  async function askAboutSelf(control) {
    const reply = data.status && data.scene !== "error" ? await request(data.status, control) : null;
    /** @type {?Status} */
    const status = reply && reply.ok ? JSON.parse(reply.text) : null;
    if (status && status.revision === data.revision) update(status);
    else if ("still" in data) {
      const link = $("turn-came");
      if (link instanceof HTMLAnchorElement) await watchLine(link, control);
      if (status) {
        data.revision = status.revision;
        update(status);
      }
    } else swap((await request(pageUrl(), control)).text, false);
  }

  async function poll() {
    // Only the confirmation link leads to its scene, so fetching the page again would lose the button.
    if (polling || data.scene === "entry_confirm") return;
    // An answer could be older than the form that is on its way.
    if (pressed.size) return schedule(1000);
    clearTimeout(pollTimer);
    const control = (polling = new AbortController());
    try {
      if (!(await followLine(control))) await askAboutSelf(control);
      succeeded();
      // Whoever came back and is still waiting should be moved on when the time comes.
      if (data.scene !== "admitted" && data.scene !== "join") cameBack = false;
      advance();
    } catch {
      if (polling === control) failed();
    }
    if (polling === control) polling = null;
  }

  /**
   * Sends a form that is safe to repeat, until it arrives.
   * @param {string} url @param {URLSearchParams} body
   */
  async function deliver(url, body) {
    for (;;) {
      try {
        return (await request(url, new AbortController(), body)).text;
      } catch {
        const wait = failed();
        await new Promise((resolve) => {
          setTimeout(resolve, wait);
          addEventListener("online", resolve, { once: true });
        });
      }
    }
  }

  /** @param {Element} button */
  function release(button) {
    pressed.delete(button);
    button.removeAttribute("aria-busy");
  }

  addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!main.contains(form)) return;
    const button = /** @type {?HTMLButtonElement} */ (event.submitter);
    const source = button || form;
    const isDoubleTap = form.id === "wants" && source.id === lastTap.id && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    if (pressed.has(source) || isDoubleTap) return event.preventDefault();
    lastTap = { id: source.id, at: event.timeStamp };
    pressed.add(source);
    source.setAttribute("aria-busy", "true");
    if (polling) polling.abort();
    polling = null;
    schedule();
    clearTimeout(acceptTimer);
    if (form.id === "accept") rememberAccept(form);
    // The visitor may stop the navigation, and must then be able to try again.
    if (form.id !== "wants" || !button) return void setTimeout(release, 5000, source);

    event.preventDefault();
    const body = new URLSearchParams();
    new FormData(form).forEach((value, name) => body.append(name, String(value)));
    if (button.name) body.append(button.name, button.value);
    // One at a time, since the order of the taps is the order of preference.
    queue = queue.then(async () => {
      try {
        swap(await deliver(form.action, body), true);
        succeeded();
        if (button.dataset.done && !$("notice")) write("connection", button.dataset.done);
      } catch {
        failed();
      }
      release(button);
    });
  });

  addEventListener("click", async ({ target }) => {
    const source = target instanceof HTMLElement && $(target.dataset.copy || "");
    if (!source) return;
    // Without HTTPS there is no clipboard to write to, so the text is selected and copied from there.
    const selection = getSelection();
    if (selection) selection.selectAllChildren(source);
    const written = navigator.clipboard ? navigator.clipboard.writeText(source.textContent || "") : Promise.reject();
    if (!(await written.then(() => true, () => document.execCommand("copy")))) return;
    for (const id of [target.id, "polite"]) write(id, target.dataset.done || "");
    setTimeout(write, COPIED_MS, target.id, target.dataset.label || "");
  });
  document.documentElement.dataset.canCopy = "";

  addEventListener("click", ({ target }) => target === $("print") && print());
  document.documentElement.dataset.canPrint = "";

  // Moving on without a tap

  /** Breaks the loop when a step leads straight back to this page. @param {string} step */
  function firstTry(step) {
    try {
      const name = `vez:${step}:${location.pathname}`;
      const last = Number(sessionStorage.getItem(name));
      sessionStorage.setItem(name, String(Date.now()));
      return Math.abs(Date.now() - last) > 10000;
    } catch {
      return true;
    }
  }

  function advance() {
    if (advanced || cameBack || $("notice")) return;
    const join = main.querySelector("form[data-auto] button");
    const target = join || (!document.hidden && $("continue"));
    if (!(target instanceof HTMLElement)) return;
    advanced = true;
    if (firstTry(target.id)) target.click();
  }

  /** @param {HTMLFormElement} form */
  function rememberAccept(form) {
    try {
      sessionStorage.setItem("vez:accept", JSON.stringify([form.dataset.offer, new FormData(form).get("quantity")]));
    } catch {
      // The page then asks for another press.
    }
  }

  // Repeats a press that was made in this tab and told to wait. A link alone must never accept.
  function acceptAgain() {
    let offer = "";
    let quantity = "";
    try {
      [offer, quantity] = JSON.parse(sessionStorage.getItem("vez:accept") || "[]");
      sessionStorage.removeItem("vez:accept");
    } catch {
      return;
    }
    const seconds = Number(datum("accept-wait", "seconds"));
    const stands = () => offer === datum("accept", "offer");
    if (!seconds || cameBack || !stands()) return;
    const field = $("quantity");
    if (field instanceof HTMLInputElement && quantity) field.value = quantity;
    write("accept-wait", datum("accept-wait", "retrying"));
    focus("accept-wait");
    acceptTimer = setTimeout(() => {
      const button = $("accept-button");
      if (button && stands()) button.click();
    }, (seconds + Math.random()) * 1000);
  }

  function start() {
    follow(data.follow ? JSON.parse(data.follow) : undefined);
    schedule();
    setClock($("countdown") ? Number(datum("countdown", "ms")) : null);
  }

  function wake() {
    if (!document.hidden) document.title = title;
    // A poll from a hidden page does not bring back a place that is away.
    if (!document.hidden && following && following.unseen) following = null;
    tick();
    if (!data.poll) advance();
    else if (!document.hidden) poll();
  }

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", () => data.poll && poll());
  addEventListener("pageshow", (event) => {
    if (event.persisted) {
      cameBack = true;
      pressed.forEach(release);
    }
    // A page that has just come from the server needs no poll.
    if (!cameBack) return;
    following = null;
    poll();
  });
  setInterval(() => {
    if (document.hidden && isTurn()) document.title = document.title === title ? "● " + read("heading") : title;
  }, 1000);

  if ($("notice") && data.scene !== "error") {
    // In a long form, the field to correct may be far below the notice.
    focus((main.querySelector("[autofocus]") || { id: "notice" }).id);
    // The address names the notice, which a reload would repeat long after it applied.
    history.replaceState(null, "", pageUrl());
    // Quantities that came back with a refusal count as typed, so an update leaves them alone.
    main.querySelectorAll("input").forEach((input) => input.type === "number" && (input.value = input.defaultValue));
  }
  start();
  advance();
  acceptAgain();
})();

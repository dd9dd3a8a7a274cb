// Keeps an open page up to date. Every page works without this.
//
// It builds no markup of its own. It asks the server for the same page again, and takes over parts of that.

const MINUTE = 60 * 1000;
/** A refresh commits many lists in a row, and one look at the page covers them all. */
const SETTLING_TIME = 300;
/** The status page changes with every commit, and is more work for the server. */
const LONG_SETTLING_TIME = 2000;
const POLLING_TIME = 250;
const LONG_POLLING_TIME = 2000;
const NOTICE_TIME = 4000;
/** "Load more" asks for ever longer pages until it has this many rows to add, but no more often than that. */
const LEAST_ADDED_ROWS = 15;
const MOST_LONGER_PAGES = 10;
const UNREACHABLE = "The server does not answer. This is what it last sent.";
const SHUT_OUT = "The server has a new token. Open the address that it has printed.";

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * An element that every page has.
 * @param {Document} page
 * @param {string} selector
 */
function the(page, selector) {
  const [element] = all(page, selector);
  if (!element) throw new Error(UNREACHABLE);
  return element;
}

const main = the(document, "main");
const banner = the(document, "#banner");
const notices = the(document, "#notices");
const title = document.title;

/** @type {Document | null} The page that the banner offers. */
let waiting = null;
/** @type {EventSource | null} */
let events = null;
/** Counts the changes to what is shown. A page that was asked for before one of them is out of date. */
let generation = 0;
let lookTimer = 0;
let noticeTimer = 0;

// Asking the server

/**
 * @param {string} address
 * @param {string} method
 */
async function load(address, method = "GET") {
  let response, html;
  try {
    response = await fetch(address, { method, headers: { Accept: "text/html" } });
    html = await response.text();
  } catch (error) {
    throw new Error(UNREACHABLE);
  }
  if (response.status === 401) throw new Error(SHUT_OUT);
  const page = new DOMParser().parseFromString(html, "text/html");
  const [refusal] = all(page, "main .message");
  if (refusal) throw new Error(refusal.textContent || UNREACHABLE);
  the(page, "main[data-following]");
  return { page, address: response.url };
}

/**
 * Sends a form, and waits for the worker for as long as the server says that this is worth it.
 * @param {HTMLFormElement} form
 */
async function ask(form) {
  let { page, address } = await load(form.action, "POST");
  while (stateOf(page) === "pending") {
    await pause(POLLING_TIME);
    ({ page } = await load(address));
  }
  return { page, address };
}

/** @param {number} time */
function pause(time) {
  return new Promise((resolve) => setTimeout(resolve, time));
}

/** @param {Document} page */
function stateOf(page) {
  const [notice] = all(page, ".notice");
  return notice ? notice.dataset.state : undefined;
}

// Notices

/** @param {HTMLElement} notice */
function tell(notice) {
  clearTimeout(noticeTimer);
  notices.replaceChildren(notice);
  if (notice.dataset.state === "done") noticeTimer = setTimeout(() => notice.remove(), NOTICE_TIME);
}

/** @param {string} state */
function withdraw(state) {
  for (const notice of all(notices, `[data-state=${state}]`)) notice.remove();
}

/**
 * Takes back the notice that a request waits, once it no longer does. No event tells of a refresh that finds nothing new.
 * @param {HTMLElement} notice
 * @param {string} address The page that says how far the request has come.
 */
async function withdrawWhenAnswered(notice, address) {
  while (notice.isConnected) {
    await pause(LONG_POLLING_TIME);
    if (stateOf((await load(address)).page) !== "queued") notice.remove();
  }
  lookSoon();
}

/** @param {unknown} error */
function complain(error) {
  const text = error instanceof Error ? error.message : String(error);
  // A screen reader would say it again every minute.
  if (notices.textContent === text) return;
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.dataset.state = "lost";
  notice.textContent = text;
  tell(notice);
}

// Comparing two pages

/** @param {ParentNode} parent */
function rows(parent) {
  return all(parent, "[data-key]");
}

/** @param {ParentNode} parent */
function rowsByKey(parent) {
  return new Map(rows(parent).map((row) => [row.dataset.key, row]));
}

/**
 * @param {ParentNode} page
 * @param {string | undefined} name
 */
function sectionFor(page, name) {
  return all(page, "[data-list]").find((section) => section.dataset.list === name);
}

/** @param {HTMLElement} fresh A list in another page. */
function shownRowsOf(fresh) {
  return rowsByKey(sectionFor(main, fresh.dataset.list) || new DocumentFragment());
}

/**
 * The rows of a list that continue those that are shown. There are none if it has none of those.
 * @param {ParentNode} fresh
 * @param {Map<string | undefined, HTMLElement>} shown
 */
function rowsAfter(fresh, shown) {
  const freshRows = rows(fresh);
  const isShown = freshRows.map((row) => shown.has(row.dataset.key));
  if (!isShown.includes(true)) return [];
  // A row that has dropped far below the other shown ones, as in a ranking, does not count as their last.
  const last = isShown.lastIndexOf(true, isShown.indexOf(true) + shown.size - 1);
  return freshRows.slice(last + 1).filter((row) => !shown.has(row.dataset.key));
}

/**
 * The keys of the entries that are new. Where a page shows only the start of a list, those at its end have merely moved up.
 * @param {Document} page
 */
function newKeys(page) {
  const keys = all(page, "[data-list]").flatMap((fresh) => {
    const shown = shownRowsOf(fresh);
    const movedUp = new Set("cut" in fresh.dataset ? rowsAfter(fresh, shown) : []);
    return rows(fresh).filter((row) => !shown.has(row.dataset.key) && !movedUp.has(row)).map((row) => row.dataset.key);
  });
  return new Set(keys);
}

/**
 * Whether new entries fill all that the page has of some list, so that there may be more than it can count.
 * @param {Document} page
 */
function mayHaveMoreNews(page) {
  return all(page, "[data-list][data-cut]").some((fresh) => {
    const shown = shownRowsOf(fresh);
    return !rows(fresh).some((row) => shown.has(row.dataset.key));
  });
}

// Changing what is shown

/**
 * Shows the banner if this page has anything new, and hides it otherwise.
 * @param {Document | null} page
 */
function offer(page) {
  const count = page ? newKeys(page).size : 0;
  waiting = count > 0 ? page : null;
  const amount = waiting && mayHaveMoreNews(waiting) ? `${count}+` : `${count}`;
  const text = waiting ? `${amount} new` : "";
  if (banner.textContent !== text) banner.textContent = text;
  banner.hidden = !waiting;
  document.title = waiting ? `(${amount}) ${title}` : title;
}

/**
 * Puts another page in the place of this one. What the reader has folded or unfolded stays so.
 * @param {Document} page
 */
function show(page) {
  const fresh = the(page, "main");
  const folds = new Map(all(main, "details[id]").map((fold) => [fold.id, fold.hasAttribute("open")]));
  for (const fold of all(fresh, "details[id]")) {
    if (folds.has(fold.id)) fold.toggleAttribute("open", folds.get(fold.id));
  }
  generation += 1;
  withdraw("queued");
  main.dataset.following = fresh.dataset.following;
  main.replaceChildren(...fresh.childNodes);
  offer(null);
  document.title = page.title;
  showAges();
}

/**
 * Takes over the scores and the marks. Each is one line, so nothing moves.
 * @param {Document} page
 */
function touchUp(page) {
  /** @type {(shown: ParentNode | undefined, fresh: ParentNode, selector: string) => void} */
  const copy = (shown, fresh, selector) => {
    const [line] = shown ? all(shown, selector) : [];
    const [freshLine] = all(fresh, selector);
    if (line && freshLine && line.innerHTML !== freshLine.innerHTML) line.replaceWith(freshLine.cloneNode(true));
  };
  for (const fresh of all(page, "[data-list]")) {
    const section = sectionFor(main, fresh.dataset.list);
    if (!section) continue;
    section.dataset.revision = fresh.dataset.revision;
    copy(section, fresh, ".state");
    const shown = rowsByKey(section);
    for (const row of rows(fresh)) copy(shown.get(row.dataset.key), row, ".facts");
  }
}

/** @param {Document} page */
function takeNews(page) {
  touchUp(page);
  offer(page);
}

/**
 * Adds the rows that follow those that are shown. Anything new above them waits for the banner.
 * @param {Document} page
 * @param {string} address That of the longer page, where a reload is to lead.
 */
function append(page, address) {
  const added = rowsAfter(page, rowsByKey(main));
  generation += 1;
  the(document, ".entries").append(...added.map((row) => row.cloneNode(true)));
  the(document, ".paging").replaceWith(the(page, ".paging").cloneNode(true));
  const url = new URL(address);
  url.searchParams.delete("do");
  url.searchParams.delete("shown");
  history.replaceState(null, "", url);
  takeNews(page);
  focusRow(added.slice(0, 1).map((row) => row.dataset.key));
  if (added.length === 0 && waiting) banner.focus();
}

/** @param {(string | undefined)[]} keys */
function focusRow(keys) {
  const row = rows(main).find((row) => keys.includes(row.dataset.key));
  const [link] = row ? all(row, "a") : [];
  (link || main).focus({ preventScroll: true });
  return row;
}

/** The server does the same, in RelativeTime.swift. */
function showAges() {
  for (const time of all(main, "time")) {
    const minutes = Math.floor((Date.now() - Date.parse(time.getAttribute("datetime") || "")) / MINUTE);
    const hours = Math.floor(minutes / 60);
    const days = Math.floor(hours / 24);
    if (!(minutes >= 1 && days < 30)) continue;
    let age = `${minutes} min`;
    if (hours > 0) age = `${hours} h`;
    if (days > 0) age = days === 1 ? "1 day" : `${days} days`;
    if (time.textContent !== `${age} ago`) time.textContent = `${age} ago`;
  }
}

// Following the cache

async function look() {
  if (document.hidden || main.dataset.following === "nothing") return;
  if (isBusy()) return lookSoon();
  const asked = generation;
  try {
    const { page } = await load(location.href);
    if (isBusy() || asked !== generation) return lookSoon();
    withdraw("lost");
    if (rows(main).length > 0) {
      takeNews(page);
    } else if (!isInUse() && the(page, "main").innerHTML !== main.innerHTML) {
      show(page);
    }
  } catch (error) {
    complain(error);
  }
}

/** Whether replacing the page would take the keyboard's place or a selection from the reader. */
function isInUse() {
  return main.dataset.following === "everything" && (all(main, ":focus-visible").length > 0 || String(getSelection()) !== "");
}

function lookSoon() {
  if (lookTimer) return;
  const delay = main.dataset.following === "everything" ? LONG_SETTLING_TIME : SETTLING_TIME;
  lookTimer = setTimeout(() => {
    lookTimer = 0;
    look();
  }, delay);
}

/** @param {MessageEvent<string>} event */
function hear(event) {
  /** @type {{list: string, revision: number, new_entries: number}} */
  const news = JSON.parse(event.data);
  const section = sectionFor(main, news.list);
  // A rebuilt cache starts its revisions again.
  const hasChanged = section && (section.dataset.revision !== String(news.revision) || news.new_entries > 0);
  if (hasChanged || rows(main).length === 0) lookSoon();
}

/** A browser allows six connections to a server, so only a page that is in sight keeps one for its events. */
function listen() {
  const isWanted = !document.hidden && main.dataset.following !== "nothing";
  if (events && (!isWanted || events.readyState === EventSource.CLOSED)) {
    events.close();
    events = null;
  }
  if (events || !isWanted) return;
  events = new EventSource(the(document, "[data-events]").dataset.events || "");
  events.onmessage = hear;
  events.onerror = lookSoon;
  events.onopen = () => {
    if (all(notices, "[data-state=lost]").length > 0) lookSoon();
  };
}

/** Time alone makes a list stale, and no event tells of that. */
function catchUp() {
  listen();
  showAges();
  look();
}

// The buttons

function isBusy() {
  return all(document, "[aria-busy]").length > 0;
}

/**
 * @param {HTMLElement} control
 * @param {() => Promise<void>} work
 */
async function press(control, work) {
  if (isBusy()) return;
  control.setAttribute("aria-busy", "true");
  notices.replaceChildren();
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * New entries push the older ones down, so a page that is one step longer may not reach past what is shown.
 * @param {Document} page
 * @param {string} address
 */
async function loadMore(page, address) {
  for (let count = 0; count < MOST_LONGER_PAGES; count += 1) {
    const [next] = all(page, "a[data-does=more]");
    if (!next || rowsAfter(page, rowsByKey(main)).length >= LEAST_ADDED_ROWS) break;
    ({ page, address } = await load(next.getAttribute("href") || ""));
  }
  append(page, address);
}

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { page: answer, address } = await ask(form);
  const [notice] = all(answer, ".notice");
  if (stateOf(answer) !== "done") {
    touchUp(answer);
  } else if (form.dataset.does === "more") {
    return loadMore(answer, form.action);
  } else {
    // The form does not know how much has been loaded since it was made.
    const { page } = await load(location.href);
    if (rows(main).length > 0 && newKeys(page).size > 0) {
      takeNews(page);
      return banner.focus();
    }
    show(page);
    const [place] = all(main, "[data-does=refresh] button, #comments");
    (place || main).focus({ preventScroll: true });
  }
  if (!notice) return;
  tell(notice);
  if (notice.dataset.state === "queued") withdrawWhenAnswered(notice, address).catch(complain);
}

/** @param {Document} offered */
async function showNews(offered) {
  // Pictures are saved after their entries, so the page may be better by now. If it cannot be had, the offer stands.
  const { page } = await load(location.href).catch(() => ({ page: offered }));
  const keys = [...newKeys(page)];
  show(page);
  for (const row of rows(main)) row.classList.toggle("new", keys.includes(row.dataset.key));
  const first = focusRow(keys);
  if (first) first.scrollIntoView({ block: "nearest" });
}

main.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  press(form, () => submit(form));
});

main.addEventListener("click", (event) => {
  const link = event.target;
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(link instanceof HTMLAnchorElement) || link.dataset.does !== "more" || opensElsewhere) return;
  event.preventDefault();
  press(link, async () => loadMore((await load(link.href)).page, link.href));
});

banner.addEventListener("click", () => {
  const offered = waiting;
  if (offered) press(banner, () => showNews(offered));
});

notices.addEventListener("click", () => {
  if (String(getSelection()) === "") notices.replaceChildren();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") notices.replaceChildren();
});

document.addEventListener("visibilitychange", catchUp);
setInterval(catchUp, MINUTE);
listen();

// Keeps any page that has `live.follow` (parts/live.html) up to date. pages/core/live.py says
// what the news may hold. The stage's `data-live` is "on" or "lost", or "polling" in an older tab.
import { byId, draw, onEveryRender, reloadIfOutdated, shownVersion } from "./page.js";

// The server pings every ten seconds, or every two for a page whose player has a short clock.
const USUAL = { query: [], silenceMs: 25000, retryMs: 2000 };
const QUICK = { query: ["quick"], silenceMs: 5000, retryMs: 1000 };
const MOST_ATTEMPTS = 3;
const POLL_MS = { visible: 3000, hidden: 20000 };
const BROWSER_CONNECTIONS = 6; // to one server
const MOST_NEWER_TABS = 3; // past which a tab gives its connection up, and polls

const tabs = new BroadcastChannel("streams");
const newerTabs = new Set();
const thisTab = Math.random();
let address; // of the stream that the page asks for
let pace = USUAL;
let sources = []; // the stream, or after a loss the attempts at one, oldest first
let timer = null;
let attemptedAt = 0;
let heardVersion = 0;
let heardStamp = null; // until a fetch has answered it
let fetching = null; // the stamp that had been heard when the fetch began, in an object

const follower = () => byId("catch-up");
const show = (state) => (byId("stage").dataset.live = state);
const isBehind = () => heardVersion > shownVersion() || (heardStamp !== null && heardStamp !== follower()?.dataset.stamp);

function catchUp() {
  if (fetching || !follower()) return;
  fetching = { stamp: heardStamp };
  follower().dispatchEvent(new Event("behind"));
}

function later(action, ms) {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}

function disconnect() {
  clearTimeout(timer);
  for (const source of sources.splice(0)) source.close();
}

function connect() {
  disconnect();
  if (!address) return;
  if (newerTabs.size >= MOST_NEWER_TABS) return poll();
  attempt();
  expectMore();
}

function attempt() {
  attemptedAt = performance.now();
  const query = [...pace.query, document.hidden ? "hidden" : "confirms"].join("&");
  const source = Object.assign(new EventSource(`${address}?${query}`), { attemptedAt });
  sources.push(source);
  source.onmessage = ({ data }) => {
    for (const other of sources) if (other !== source) other.close();
    sources = [source];
    hear(JSON.parse(data));
  };
  source.addEventListener("ping", expectMore);
  source.onerror = () => {
    const refused = source.readyState === EventSource.CLOSED;
    lose();
    if (refused) catchUp(); // its answer says why
  };
}

// An attempt that was made while the network was away may hang long after it is back, so new ones
// follow it. The oldest is given much longer, since the network may be merely slow.
function keepTrying() {
  if (newerTabs.size >= MOST_NEWER_TABS) return connect();
  if (sources.length >= MOST_ATTEMPTS) {
    const hasHadItsTime = performance.now() - sources[0].attemptedAt > USUAL.silenceMs;
    sources.splice(hasHadItsTime ? 0 : 1, 1)[0].close();
  }
  attempt();
  later(keepTrying, pace.retryMs);
}

// A connection can die without a word, and the browser then waits on it for many minutes.
function expectMore() {
  later(() => {
    dropIdleConnections();
    lose();
  }, pace.silenceMs);
}

// The browser's spare connections have died too. It closes each one whose request is given up.
function dropIdleConnections() {
  const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(500) };
  for (let n = 0; n < BROWSER_CONNECTIONS; n++) fetch(document.querySelector("link[rel=icon]").href, options).catch(() => {});
}

// Only attempts are spaced out. A stream also ends when its game is gone, and the next says why.
function lose() {
  disconnect();
  show("lost");
  later(keepTrying, attemptedAt + pace.retryMs - performance.now());
}

async function hear({ release, version = heardVersion, stamp = heardStamp, since, changes, flags, notes = {} }) {
  if (reloadIfOutdated(release)) return disconnect();
  expectMore();
  if (byId("stage").dataset.live !== "on") byId("trouble").replaceChildren();
  if (byId("stage").dataset.live === "lost") document.dispatchEvent(new Event("reconnected"));
  show("on");
  Object.assign(byId("stage").dataset, flags);
  document.dispatchEvent(new CustomEvent("news", { detail: notes }));
  heardVersion = version;
  heardStamp = stamp;
  const answerAwaited = document.querySelector(".htmx-request"); // it would undo the changes
  if (changes && (since === undefined || (since === shownVersion() && !answerAwaited))) await draw(changes);
  if (isBehind()) catchUp();
}

function poll() {
  show("polling");
  catchUp();
  later(connect, POLL_MS[document.visibilityState]);
}

function wake() {
  if (document.hidden || !address) return;
  newerTabs.clear();
  tabs.postMessage(thisTab);
  connect(); // a phone that slept may hold a connection that is long dead
}

// Each load has a new `thisTab`, so a page that leaves must say so, or loads would count as tabs.
addEventListener("pagehide", () => tabs.postMessage({ gone: thisTab }));

tabs.onmessage = ({ data }) => {
  if (data.gone) return newerTabs.delete(data.gone);
  newerTabs.add(data);
  if (sources.length && newerTabs.size >= MOST_NEWER_TABS) connect();
};

// The event for your own move can arrive before that move's answer, which makes it old news.
document.addEventListener("htmx:before:request", (event) => {
  if (event.target === follower() && byId("stage").dataset.live === "on" && !isBehind()) event.preventDefault();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.id !== "catch-up") return;
  const status = ctx.response?.status;
  if (status === 200 && heardStamp === fetching?.stamp) heardStamp = null; // the page is newer still
  fetching = null;
  if (status === 404) location.reload(); // it is gone, and that page says so
  else if (isBehind()) setTimeout(catchUp, status === 200 || ctx.request.signal.aborted ? 0 : pace.retryMs);
});

onEveryRender(() => {
  if (follower()?.dataset.stream === address) return;
  address = follower()?.dataset.stream;
  pace = byId("short-clock") ? QUICK : USUAL;
  heardVersion = 0;
  heardStamp = null;
  if (address) tabs.postMessage(thisTab);
  connect();
});

// A player whose page is out of sight counts as away, and so gets alerts.
document.addEventListener("visibilitychange", () => (document.hidden ? sources.length && connect() : wake()));
addEventListener("online", wake);
addEventListener("focus", () => sources.length || wake());
addEventListener("pagehide", disconnect);

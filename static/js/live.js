// Between friends: draw the friend's move as it comes, and fetch any other change. Nothing is lost
// by missing an event, because every connection starts with the current version.
import { byId, draw, onEveryRender, shownVersion } from "./page.js";

const RETRY_MS = 2000;
const POLL_MS = { visible: 3000, hidden: 20000 };
// A browser has six connections to a server, so older tabs give theirs up, and poll.
const MOST_NEWER_TABS = 3;

const tabs = new BroadcastChannel("streams");
const newerTabs = new Set();
const thisTab = Math.random();
let source = null;
let timer = null;
let heard = 0;
let fetching = false;

const show = (state) => (byId("stage").dataset.friend = state);

function catchUp() {
  if (fetching || !byId("catch-up")) return;
  fetching = true;
  byId("catch-up").dispatchEvent(new Event("behind"));
}

function disconnect() {
  clearTimeout(timer);
  source?.close();
  source = null;
}

function connect() {
  disconnect();
  if (!byId("catch-up")) return;
  if (newerTabs.size >= MOST_NEWER_TABS) return poll();
  source = new EventSource(byId("catch-up").dataset.stream);
  source.onmessage = ({ data }) => {
    const { version, friend, since, changes } = JSON.parse(data);
    heard = version;
    show(friend ? "here" : "away");
    byId("trouble").replaceChildren();
    const answerAwaited = document.querySelector(".htmx-request"); // it would undo the changes
    if (since === shownVersion() && !answerAwaited) draw(changes);
    else if (heard > shownVersion()) catchUp();
  };
  source.onerror = () => {
    const refused = source.readyState === EventSource.CLOSED;
    disconnect();
    show("lost");
    if (refused) catchUp(); // its answer says why
    timer = setTimeout(connect, RETRY_MS);
  };
}

function poll() {
  catchUp();
  timer = setTimeout(connect, POLL_MS[document.visibilityState]);
}

function wake() {
  if (document.hidden || !byId("catch-up")) return;
  newerTabs.clear();
  tabs.postMessage(thisTab);
  connect(); // a phone that slept may hold a connection that is long dead
}

tabs.onmessage = ({ data }) => {
  newerTabs.add(data);
  if (source && newerTabs.size >= MOST_NEWER_TABS) connect();
};

// The event for your own move can arrive before that move's answer, which makes it old news.
document.addEventListener("htmx:before:request", (event) => {
  if (event.target.id === "catch-up" && source && heard <= shownVersion()) event.preventDefault();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.request.method !== "GET") return;
  fetching = false;
  if (ctx.response?.status === 404) location.reload(); // it was called off, and that page says so
  else if (heard > shownVersion()) setTimeout(catchUp, ctx.response?.status === 200 ? 0 : RETRY_MS);
});

onEveryRender(() => byId("catch-up") || disconnect());
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("focus", () => source || wake());
addEventListener("pagehide", disconnect);
if (byId("catch-up")) tabs.postMessage(thisTab);
connect();

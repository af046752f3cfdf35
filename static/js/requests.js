// Queued taps, lost connections, and pages that come back from the browser's memory.
import { all, byId, draw, on, reloadIfOutdated, shownVersion } from "./page.js";

const STATE_FIELDS = ["version", "notes", "boats", "grip", "given"];
const RETRY_MS = 2000;
const PATIENCE_MS = 10000;
const STUCK_MS = 1500;
const RESEND_MS = 10000; // how long a form that has been sent ignores further presses

// Requests go one at a time, in order. If one fails, all that wait behind it are cancelled.
const waiting = new Set();
const underWay = new Map(); // when each was sent
let postedAt = -Infinity;
let leaving = false;
let unsettled = false; // whether it is yet unknown what became of a request
let retry = null;

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  const { submitter } = ctx.request;
  if (submitter?.hasAttribute("formaction")) ctx.request.action = submitter.formAction;
  if (ctx.request.method === "POST") waiting.add(ctx);
});

document.addEventListener("htmx:before:request", (event) => {
  const { ctx } = event.detail;
  if (leaving || !ctx.sourceElement.isConnected) return event.preventDefault();
  if (ctx.request.body && !waiting.has(ctx)) return event.preventDefault();
  underWay.set(ctx, performance.now());
  if (!ctx.request.body) return;
  postedAt = performance.now();
  // A queued request holds the values from when it was made. The answers since then have moved on.
  for (const name of STATE_FIELDS) {
    if (ctx.request.body.has(name) && byId(name)) ctx.request.body.set(name, byId(name).value);
  }
});

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const isOutdated = reloadIfOutdated(ctx.response.headers.get("X-Release"));
  leaving = isOutdated || Boolean(ctx.hx.redirect);
  if (isOutdated) return event.preventDefault();
  if (ctx.response.status < 400) {
    if (ctx.request.body) unsettled = false;
    if (unsettled) return;
    return byId("trouble").replaceChildren();
  }
  if (ctx.hx.retarget) return cancelWaiting(); // the answer says what is wrong
  ctx.swap = "none"; // a proxy's error page, not ours
  connectionFailed();
});

document.addEventListener("htmx:error", connectionFailed);
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  waiting.delete(ctx);
  underWay.delete(ctx);
});

// What was sent while the network was away would hold up all else until it timed out.
document.addEventListener("reconnected", () => {
  for (const [ctx, sent] of underWay) {
    setTimeout(() => underWay.has(ctx) && ctx.request.abort("timeout"), sent + STUCK_MS - performance.now());
  }
  if (unsettled) recoverSoon(0);
});

/** The button of each request that is cancelled, and whether it may have reached the server. */
function cancelWaiting() {
  const cancelled = [...waiting].map((ctx) => ({ submitter: ctx.request.submitter, sent: underWay.has(ctx) }));
  waiting.clear();
  if (cancelled.length) all(":popover-open").forEach((dialog) => dialog.hidePopover());
  return cancelled;
}

function showOffline() {
  byId("trouble").replaceChildren(byId("offline").content.cloneNode(true));
}

function connectionFailed() {
  const cancelled = cancelWaiting();
  if (!cancelled.length && byId("trouble").hasChildNodes()) return;
  showOffline();
  document.dispatchEvent(new CustomEvent("failed", { detail: cancelled }));
  if (!byId("version")) return;
  unsettled = true;
  recoverSoon(0);
}

// Never so soon that the server may still be playing the last move.
function recoverSoon(ms = RETRY_MS) {
  clearTimeout(retry);
  retry = setTimeout(recover, Math.max(ms, postedAt + STUCK_MS - performance.now()));
}

/** A request that got no answer may still have been played, so ask how the game stands. */
async function recover() {
  clearTimeout(retry);
  if (!unsettled) return;
  const version = shownVersion();
  const asking = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(PATIENCE_MS) };
  const answer = await fetch(location.pathname, asking).catch(() => null);
  if (answer?.status === 404) return location.reload(); // the game has gone, and that page says so
  if (reloadIfOutdated(answer?.headers.get("X-Release"))) return;
  const stage = answer?.ok && (await answer.text().catch(() => null));
  if (!unsettled) return;
  if (!stage || waiting.size) return recoverSoon();
  unsettled = false;
  const isAnswered = version !== shownVersion(); // a later answer has brought the page up to date
  if (!isAnswered && !stage.includes(`name="version" value="${version}"`)) await draw(stage);
  byId("trouble").replaceChildren();
  document.dispatchEvent(new Event("recovered"));
}

const serverAnswers = () => fetch("/healthz").then((answer) => answer.ok, () => false);

// Reloading with the server still away would swap the game for the browser's own error page.
on("click", "[data-reload]", async (button, event) => {
  event.preventDefault();
  if (await serverAnswers()) location.reload();
  else button.previousElementSibling.textContent = button.dataset.reload;
});

// Forms that the browser sends by itself get the same care: not twice, and not into the void.
const sentAt = new WeakMap();
const checked = new WeakSet();

addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || (submitter?.formMethod || form.method) !== "post") return;
  if (event.timeStamp - sentAt.get(form) < RESEND_MS) return event.preventDefault();
  sentAt.set(form, event.timeStamp);
  if (navigator.onLine || checked.delete(form)) return;
  // A device with no network may still reach a server that runs on it.
  event.preventDefault();
  const isThere = await serverAnswers();
  sentAt.delete(form);
  if (!isThere) return connectionFailed();
  checked.add(form);
  form.requestSubmit(submitter);
});

// A double click on Start battle can end on this page's lake.
let clickedHere = false;
addEventListener("click", (event) => {
  if (event.detail > 1 && !clickedHere) event.preventDefault();
  clickedHere = true;
}, true);

// On a shared device, Back must not bring up the other player's boats, even for a moment.
addEventListener("pagehide", () => all("[data-secret]").forEach((screen) => screen.remove()));

addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

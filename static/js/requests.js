// Queued taps, lost connections, and pages that come back from the browser's memory.
import { all, byId, on, say } from "./page.js";

const STATE_FIELDS = ["version", "boats", "grip"];
let leaving = false;

const isShot = (request) => request.form?.matches(".battle:not(.salvo)") && request.body.has("square");

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  const { submitter } = ctx.request;
  if (submitter?.hasAttribute("formaction")) ctx.request.action = submitter.formAction;
  if (isShot(ctx.request) && !submitter.dataset.mark) submitter.classList.add("pending");
});

document.addEventListener("htmx:before:request", (event) => {
  const { request } = event.detail.ctx;
  if (leaving) return event.preventDefault();
  if (!request.body) return;
  // The second half of a double tap, or a slip: there is nothing to send.
  if (isShot(request) && request.submitter.dataset.mark) return event.preventDefault();
  // A queued request holds the values from when it was made. The answers since then have moved on.
  for (const name of STATE_FIELDS) {
    if (request.body.has(name) && byId(name)) request.body.set(name, byId(name).value);
  }
});

// Once its form has left the page, a queued request's events no longer reach the document.
document.addEventListener("htmx:config:request", ({ target }) => {
  target.addEventListener("htmx:before:request", dropIfGone);
});

function dropIfGone(event) {
  if (!event.currentTarget.isConnected) event.preventDefault();
}

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  leaving = Boolean(ctx.hx.redirect);
  if (ctx.response.status < 400) return byId("trouble").replaceChildren();
  if (!ctx.hx.retarget) {
    ctx.swap = "none"; // a proxy's error page, not ours
    showOffline();
  }
});

document.addEventListener("htmx:error", showOffline);

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  ctx.request.submitter?.classList.remove("pending");
});

function showOffline() {
  byId("trouble").replaceChildren(byId("offline").content.cloneNode(true));
}

// Reloading with the server still away would swap the game for the browser's own error page.
on("click", "[data-reload]", async (button, event) => {
  event.preventDefault();
  const isBack = await fetch("/healthz").then((answer) => answer.ok, () => false);
  if (isBack) location.reload();
  else button.previousElementSibling.textContent = "Still out of reach. Your game is safe.";
});

on("click", ".battle:not(.salvo) button[data-mark]", (square, event) => {
  if (event.detail < 2) say(`You have already fired at ${square.value}. Pick another square.`);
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

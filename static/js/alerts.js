// Switching alerts on and off. The root's `data-alerts` tells alerts.css how they stand.
import { byId, on, speak, withStorage } from "./page.js";

const NOT_NOW_MS = 30 * 24 * 3600 * 1000;
const PATIENCE_MS = 20000;

const root = document.documentElement;
const form = byId("alerts"); // a newcomer's page has none
const button = form?.querySelector("button");
const isOn = () => button?.getAttribute("aria-pressed") === "true";
const registration = () => navigator.serviceWorker.ready;

function obstacle() {
  if (!isSecureContext) return "insecure";
  if (!("PushManager" in window && "Notification" in window)) {
    const isAppleTouch = navigator.standalone === false && navigator.maxTouchPoints > 0;
    return isAppleTouch ? "home-screen" : "unsupported";
  }
  return Notification.permission === "denied" ? "blocked" : "";
}

function show(state = isOn()) {
  button?.setAttribute("aria-pressed", state);
  root.dataset.alerts = obstacle() || (state ? "on" : "off");
  root.toggleAttribute("data-alerts-later", Date.now() < withStorage(() => Number(localStorage.alertsLater)));
}

async function post(path, fields = {}) {
  const body = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...fields });
  const answer = await fetch(path, { method: "POST", body, headers: { "HX-Request": "true" } });
  if (answer.ok) return;
  const refusal = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("p");
  throw Object.assign(new Error(), { reason: answer.headers.has("HX-Retarget") && refusal.textContent });
}

/** The browser's subscription. One that was made for another key, before a store was replaced, is no use. */
async function subscribe() {
  const { pushManager } = await registration();
  const options = { userVisibleOnly: true, applicationServerKey: await (await fetch("/alerts/key.txt")).text() };
  return pushManager.subscribe(options).catch(async (error) => {
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

const report = ({ endpoint, keys }) => post("/alerts", { endpoint, ...keys });

async function switchOn() {
  if (obstacle() || (await Notification.requestPermission()) !== "granted") return show();
  const tooLong = new Promise((_, fail) => setTimeout(fail, PATIENCE_MS, new Error()));
  await Promise.race([subscribe().then((subscription) => report(subscription.toJSON())), tooLong]);
  show(true);
}

async function switchOff() {
  await post("/alerts/off");
  show(false);
}

/** One change at a time, so that a double tap does not undo itself. */
async function change(action, failure) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  try {
    await action();
    if (isOn()) speak(form.dataset.switchedOn);
  } catch ({ reason }) {
    const close = Object.assign(document.createElement("button"), { className: "button", textContent: form.dataset.close });
    close.onclick = () => byId("trouble").replaceChildren();
    byId("menu").togglePopover(false);
    byId("trouble").replaceChildren(Object.assign(document.createElement("p"), { textContent: reason || failure }), close);
  }
  form.ariaBusy = "false";
}

/** Browsers renew subscriptions unasked, and keep one whose player has left this device. */
async function keepInStep() {
  const hasSailors = form.elements.whose; // they share the browser's one subscription
  const subscription = await (await registration()).pushManager.getSubscription();
  if (isOn() && subscription?.toJSON().endpoint !== form.dataset.endpoint) await report((await subscribe()).toJSON());
  if (!isOn() && !hasSailors) await subscription?.unsubscribe();
}

async function closeAlertsOfThisPage() {
  if (document.hidden) return;
  const isErased = document.querySelector("[data-erased]"); // they may hold friends' names
  for (const alert of await (await registration()).getNotifications()) if (isErased || alert.data === location.pathname) alert.close();
}

on("click", "#alerts button", (_, event) => {
  event.preventDefault();
  if (event.detail > 1) return;
  if (isOn()) change(switchOff, byId("offline").content.querySelector("p").textContent);
  else change(switchOn, form.dataset.failed);
});
on("click", "[data-alerts-on]", () => change(switchOn, form.dataset.failed));
on("click", "button[data-alerts-later]", () => {
  withStorage(() => (localStorage.alertsLater = Date.now() + NOT_NOW_MS));
  root.toggleAttribute("data-alerts-later", true);
});

// Without this the server sends an alert, as the news may have gone down a dead connection.
document.addEventListener("news", ({ detail: { confirm } }) => {
  if (confirm && !document.hidden) fetch(confirm, { method: "POST", keepalive: true }).catch(() => {});
});

show();
if (form && !obstacle() && Notification.permission === "granted") {
  keepInStep().catch(() => {}); // the next page tries again
  closeAlertsOfThisPage();
  document.addEventListener("visibilitychange", closeAlertsOfThisPage);
}

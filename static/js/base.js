// What every page needs. The game works without any script: each makes a part of it quicker or kinder.
import { withStorage } from "./page.js";
import "./requests.js";
import "./retrying.js";
import "./keyboard.js";
import "./keeping.js";
import "./sound-switch.js";

document.documentElement.classList.add("js");
if (!document.getElementById("awaited")) navigator.clearAppBadge?.().catch(() => {}); // see waiting.js

// A puzzle that was marked with no signal is sent by whichever page is open when that returns.
function sendUnsentPuzzles() {
  const isWaiting = withStorage(() => Object.keys(localStorage).some((key) => key.startsWith("unsent:")));
  if (isWaiting) import("./solitaire/outbox.js").then((outbox) => outbox.sendLeftovers(), () => {});
}

sendUnsentPuzzles();
addEventListener("online", sendUnsentPuzzles);

addEventListener("load", () => navigator.serviceWorker && import("./offline/keeping.js").catch(() => {}));

// The time spent on a puzzle. It stands still while the tab is hidden.
import { byId, on, withStorage } from "../page.js";

let earlier = 0; // seconds, before this stretch in sight
let since = null;
let isStopped = false;

const spent = () => earlier + (since === null ? 0 : (performance.now() - since) / 1000);
export const seconds = () => Math.floor(spent());

function follow() {
  earlier = spent();
  since = document.hidden || isStopped ? null : performance.now();
}

/** Another device, or an earlier visit, may have spent more. */
export function atLeast(total) {
  earlier += Math.max(0, total - spent());
}

export function runTimer(shouldRun) {
  isStopped = !shouldRun;
  follow();
}

/** `path` names the puzzle and its sailor. */
export function startTimer(path) {
  const button = byId("timer");
  const show = () => (button.lastElementChild.textContent = `${Math.floor(seconds() / 60)}:${`${seconds() % 60}`.padStart(2, "0")}`);
  button.setAttribute("aria-pressed", !withStorage(() => localStorage.hidesTimer));
  on("click", "#timer", () => {
    const wasShown = button.getAttribute("aria-pressed") === "true";
    button.setAttribute("aria-pressed", !wasShown);
    withStorage(() => (wasShown ? localStorage.setItem("hidesTimer", "yes") : localStorage.removeItem("hidesTimer")));
  });
  document.addEventListener("visibilitychange", follow);
  // A reload may be drawn before the old page's last save arrives.
  const key = `seconds:${path}`;
  addEventListener("pagehide", () => withStorage(() => sessionStorage.setItem(key, seconds())));
  if (performance.getEntriesByType("navigation")[0]?.type === "reload") atLeast(Number(withStorage(() => sessionStorage.getItem(key))) || 0);
  setInterval(show, 1000);
  follow();
  show();
}

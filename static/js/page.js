// What the other modules share.

export const byId = (id) => document.getElementById(id);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const shownVersion = () => Number(byId("version")?.value);

/** Run now, and again whenever the server has changed the page. */
export function onEveryRender(refresh) {
  refresh();
  document.addEventListener("htmx:finally:request", refresh);
  document.addEventListener("drawn", refresh);
}

/** Apply markup that came without a request, as htmx would apply an answer. */
export async function draw(text) {
  const stage = byId("stage");
  await htmx.swap({ text, target: stage, sourceElement: stage, swap: "innerMorph" });
  document.dispatchEvent(new Event("drawn"));
}

/** Handle an event on whatever matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Storage can be switched off, and then what it would keep lasts only for this page. */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** Tell a screen reader only. */
export function speak(text) {
  byId("spoken").textContent = text;
}

/** Put words in Hop's mouth until the server next does. */
export function say(text) {
  if (byId("bubble")) byId("bubble").textContent = text;
}

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");
export const mayMove = () => !stillness.matches && !document.hidden;

/** The device's own date, like 2027-01-31. */
export function localDate() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

/** Column and row from 0, for a name like B2. */
export const positionOf = (name) => [name.charCodeAt(0) - 65, Number(name.slice(1)) - 1];
export const nameOf = (column, row) => String.fromCharCode(65 + column) + (row + 1);
export const squareIn = (lake, name) => lake.querySelector(`[data-square="${CSS.escape(name)}"]`);

export const RELEASE = new URL(import.meta.url).pathname.split("/")[2]; // the fingerprint of static/
const LEAST_STAY_MS = 3000; // so that servers of two releases cannot keep a page reloading

/** Whether the server has been upgraded since this page loaded. If so, the page loads again. */
export function reloadIfOutdated(serversRelease) {
  if (!serversRelease || serversRelease === RELEASE) return false;
  setTimeout(() => location.reload(), LEAST_STAY_MS - performance.now());
  return true;
}

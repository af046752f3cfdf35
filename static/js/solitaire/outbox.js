// What the server has yet to hear, for each puzzle and sailor. It waits in the browser's storage, so it outlasts the tab.
// Only changed squares are sent, so an old tab never undoes what another device has marked.
import { reloadIfOutdated, withStorage } from "../page.js";
import { forgetCopy } from "./keeping.js";

const PREFIX = "unsent:"; // base.js looks for this
const PATIENCE_MS = 10000;
const onThisPage = {}; // for when storage is switched off

/** `changes` has a mark for some squares, by number. `at` is when the last was made. */
export const unsent = (path) => withStorage(() => JSON.parse(localStorage.getItem(PREFIX + path))) ?? onThisPage[path] ?? null;

function store(path, letter) {
  const isStored = withStorage(() => (letter ? localStorage.setItem(PREFIX + path, JSON.stringify(letter)) : localStorage.removeItem(PREFIX + path)) ?? true);
  onThisPage[path] = isStored ? null : letter;
}

export function queue(path, { changes = {}, ...rest }) {
  const earlier = unsent(path);
  store(path, { ...earlier, ...rest, changes: { ...earlier?.changes, ...changes }, at: Date.now() });
}

/** Sends all that waits, with these fields. Gives the answer's markup, or null if it must be tried again. */
export async function send(path, fields = {}) {
  const letter = unsent(path);
  const body = new URLSearchParams({ ...fieldsOf(letter), ...fields });
  const asking = { method: "POST", body, headers: { "HX-Request": "true" }, keepalive: true, signal: AbortSignal.timeout(PATIENCE_MS) };
  const answer = await fetch(path, asking).catch(() => null);
  const text = answer && (answer.ok || answer.status === 422) && (await answer.text().catch(() => null));
  if (!text) return null;
  if (JSON.stringify(unsent(path)) === JSON.stringify(letter)) store(path, null);
  return reloadIfOutdated(answer.headers.get("X-Release")) ? null : text;
}

function fieldsOf(letter) {
  if (!letter) return {};
  const { changes, at, ...rest } = letter;
  const length = Math.max(-1, ...Object.keys(changes)) + 1;
  const marks = Array.from({ length }, (_, square) => changes[square] ?? "-").join("");
  return { ...rest, changes: marks, ago: Math.max(0, Math.round((Date.now() - at) / 1000)) };
}

/** For puzzles that were closed with no signal. One that is open on this page sends its own. */
export async function sendLeftovers() {
  const own = document.getElementById("solitaire")?.getAttribute("action");
  const paths = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  let isSent = false;
  for (const path of paths) {
    if (path === own || !(await send(path)) || unsent(path)) continue;
    isSent = true;
    forgetCopy(path); // it lacks these marks
  }
  if (isSent && location.pathname === "/daily") location.reload(); // it was drawn without them
}

// What the service worker can show with no signal: the offline page, and solitaire/keeping.js's puzzles.
// No other page is kept, so no boat is. Each is kept with its own release's files.
import { RELEASE } from "../page.js";

const { lang, dataset } = document.documentElement;
const [OFFLINE, PUZZLES] = [`${RELEASE}.${lang}`, `${RELEASE}.puzzles.${dataset.sailor}`];

export async function readPage(answer) {
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  return { page, headers: ["Content-Type", "Content-Security-Policy"].map((name) => [name, answer.headers.get(name)]) };
}

export async function fetchPage(address) {
  const answer = await fetch(address).catch(() => null);
  return answer?.ok && answer.headers.get("X-Release") === RELEASE && readPage(answer);
}

export const putPage = (cache, address, { page, headers }) => cache.put(address, new Response(`<!doctype html>${page.documentElement.outerHTML}`, { headers }));

/** Keep the files that a page names, and those that this page has loaded. */
export function keepFiles(cache, { page }) {
  const named = [...page.querySelectorAll("link, script, h1 img")].map((tag) => tag.href ?? tag.src);
  const urls = new Set([...named, ...performance.getEntriesByType("resource").map(({ name }) => name)]);
  return Promise.all([...urls].filter((url) => url.includes(RELEASE)).map(async (url) => {
    const answer = await fetch(url);
    // An upgraded server answers an old address with a new file.
    if (!answer.headers.get("Cache-Control").includes("immutable")) throw new Error(url);
    await cache.put(url, answer);
  }));
}

/** It deletes what another release, language or sailor has kept. */
async function openPuzzles() {
  await navigator.serviceWorker.register("/service-worker.js").catch(() => {});
  await navigator.serviceWorker.ready;
  if (document.querySelector("[data-erased]")) await caches.delete(PUZZLES);
  const cache = await caches.open(OFFLINE);
  const missing = !(await cache.match("/offline")) && (await fetchPage("/offline"));
  if (missing) await keepFiles(cache, missing).then(() => putPage(cache, "/offline", missing));
  if (await cache.match("/offline")) for (const name of await caches.keys()) if (name !== OFFLINE && name !== PUZZLES) await caches.delete(name);
  return caches.open(PUZZLES);
}

export const puzzles = openPuzzles().catch(() => null); // as on plain HTTP

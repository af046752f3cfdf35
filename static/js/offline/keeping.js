// What the service worker can show with no signal: the offline page, and the last few puzzles.
// No other page is ever kept, so no boat is. A page is kept with its own release's files.
import { RELEASE } from "../page.js";

const OFFLINE_PAGE = "/offline";
const MOST_PUZZLES = 5;
const { lang, dataset: { sailor = "" } } = document.documentElement;
const NAMES = { offline: `${RELEASE}.offline.${lang}`, puzzles: `${RELEASE}.puzzles.${sailor}` };

const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");
const isPuzzle = ({ url }) => new URL(url).pathname.startsWith("/solitaire");

/** Gives the cache of puzzles. What another release, language or sailor has kept is deleted. */
async function openCaches() {
  await navigator.serviceWorker.register("/service-worker.js").catch(() => {}); // with no signal, the last one stays
  await navigator.serviceWorker.ready;
  if (document.querySelector("[data-erased]")) await caches.delete(NAMES.puzzles);
  if (!(await caches.match(OFFLINE_PAGE, { cacheName: NAMES.offline }))) {
    const page = await fetchPage(OFFLINE_PAGE).catch(() => null);
    if (!page) return caches.open(NAMES.puzzles); // the one in another language stays for now
    await keep(await caches.open(NAMES.offline), OFFLINE_PAGE, page);
  }
  for (const name of await caches.keys()) if (!Object.values(NAMES).includes(name)) await caches.delete(name);
  return caches.open(NAMES.puzzles);
}

async function fetchPage(address) {
  const answer = await fetch(address);
  if (!answer.ok || answer.headers.get("X-Release") !== RELEASE) throw new Error("Not this release's page.");
  return readPage(answer);
}

const readPage = async (answer) => ({ page: parse(await answer.text()), policy: answer.headers.get("Content-Security-Policy") });

/** Keep a page, after the files that it names and those that this page has loaded. */
async function keep(cache, address, kept) {
  const named = [...kept.page.querySelectorAll("link[rel=stylesheet], link[rel=icon], script[src], h1 img")].map((tag) => tag.href ?? tag.src);
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const files = new Set([...named, ...loaded].filter((url) => url.includes(`/static/${RELEASE}/`)));
  await Promise.all([...files].map((url) => keepFile(cache, url)));
  await putPage(cache, address, kept);
}

async function keepFile(cache, url) {
  if (await cache.match(url, { ignoreVary: true })) return;
  const answer = await fetch(url);
  // An upgraded server answers an old address with a new file, and says not to keep it.
  if (!answer.headers.get("Cache-Control")?.includes("immutable")) throw new Error("Not this release's file.");
  await cache.put(url, answer);
}

function putPage(cache, address, { page, policy }) {
  const headers = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policy };
  return cache.put(address, new Response(`<!doctype html>${page.documentElement.outerHTML}`, { headers }));
}

// Plain HTTP has no service worker, and storage may be full or switched off. The game does without.
const opened = openCaches().catch(() => null);
let puzzle = null; // this page's, as it is kept
let keeping = Promise.resolve();

function inTurn(work) {
  keeping = keeping.then(async () => (await opened) && work(await opened)).catch(() => {});
}

/** Keep this page's puzzle. `edit` brings the kept page up to date, or returns false if it is no puzzle. */
export function keepPuzzle(edit) {
  inTurn(async (cache) => {
    const [address, isFirst] = [location.href, !puzzle];
    const kept = puzzle ?? (await fetchPage(address).catch(async () => readPage(await cache.match(address))));
    if (!edit(kept.page)) return;
    await (isFirst ? keep : putPage)(cache, address, kept);
    puzzle = kept;
    if (isFirst) for (const old of (await cache.keys()).filter(isPuzzle).slice(0, -MOST_PUZZLES)) await cache.delete(old);
  });
}

/** Drop every copy of the puzzle that saves to this address. */
export function forgetPuzzle(action) {
  inTurn(async (cache) => {
    for (const request of (await cache.keys()).filter(isPuzzle)) {
      const { page } = await readPage(await cache.match(request));
      if (page.getElementById("solitaire").getAttribute("action") === action) await cache.delete(request);
    }
  });
}

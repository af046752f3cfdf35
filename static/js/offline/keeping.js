// What the service worker can show with no signal: the offline page, and the last few puzzles.
// No other page is ever kept, so no boat is. A page is kept with its own release's files, and a
// page of another release or language deletes them all.
import { RELEASE } from "../page.js";

const OFFLINE_PAGE = "/offline";
const MOST_PUZZLES = 5;
const NAME = `${RELEASE}.${document.documentElement.lang}`;

const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");
const isPuzzle = ({ url }) => new URL(url).pathname.startsWith("/solitaire");

async function openCache() {
  await navigator.serviceWorker.register("/service-worker.js").catch(() => {}); // with no signal, the last one stays
  await navigator.serviceWorker.ready;
  const cache = await caches.open(NAME);
  if (!(await cache.match(OFFLINE_PAGE))) await keep(cache, OFFLINE_PAGE, await fetchPage(OFFLINE_PAGE));
  for (const name of await caches.keys()) if (name !== NAME) await caches.delete(name);
  if (document.querySelector("[data-erased]")) for (const request of (await cache.keys()).filter(isPuzzle)) await cache.delete(request);
  return cache;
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
const opened = openCache().catch(() => null);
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

export const forgetPuzzle = () => inTurn((cache) => cache.delete(location.href));

// The copy of an open puzzle that a reload shows with no signal. What is unsent is in the outbox.
import { fetchPage, keepFiles, putPage, puzzles, readPage } from "../offline/keeping.js";
import { byId } from "../page.js";

const MOST_PUZZLES = 5;
const LEFT_OUT = "#awaited, #awaited + script, #alerts, #pointer > *, #step-list > *"; // these would be out of date

let copy = null; // of this page
let queue = document.readyState === "complete" ? Promise.resolve() : new Promise((resume) => addEventListener("load", resume));

const actionIn = (page) => page.getElementById("solitaire")?.getAttribute("action");
const pagesIn = async (cache) => (await cache.keys()).filter(({ url }) => !url.includes("/static/"));

/** Storage may be full or switched off, and the puzzle then does without. */
function inTurn(work) {
  queue = queue.then(async () => (await puzzles) && work(await puzzles)).catch(() => {});
}

async function makeCopy(cache) {
  const found = (await fetchPage(location.href)) || (await readPage(await cache.match(location.href)));
  if (!byId("solitaire") || actionIn(found.page) !== actionIn(document)) return null; // a result would show the answer
  await keepFiles(cache, found);
  delete found.page.getElementById("solitaire").dataset.utcDay;
  delete found.page.getElementById("bubble").dataset.pointing;
  for (const part of found.page.querySelectorAll(LEFT_OUT)) part.remove();
  return found;
}

/** Keep the puzzle as the server has it. */
export function keepSaved({ marks, bookmark, seconds }) {
  inTurn(async (cache) => {
    if (!(copy ??= await makeCopy(cache))) return;
    Object.assign(copy.page.getElementById("solitaire").dataset, { marks, bookmark, seconds });
    await putPage(cache, location.href, copy);
    for (const old of (await pagesIn(cache)).slice(0, -MOST_PUZZLES)) await cache.delete(old);
  });
}

/** Drop every copy of the puzzle that saves to this address. */
export function forgetCopy(action) {
  inTurn(async (cache) => {
    for (const request of await pagesIn(cache)) {
      if (actionIn((await readPage(await cache.match(request))).page) === action) await cache.delete(request);
    }
  });
}

// The offline page: it stands at the address of the page that failed, and loads that when it can.
import { withStorage } from "../page.js";

const ASK_MS = 2000;
const PATIENCE_MS = 8000;

const goBack = () => (location.pathname === "/offline" ? location.replace("/") : location.reload());

async function ask() {
  const answer = await fetch("/healthz", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (answer?.ok) goBack();
}

async function offerTheLastPuzzle() {
  for (const name of await caches.keys()) {
    const puzzle = (await (await caches.open(name)).keys()).findLast(({ url }) => new URL(url).pathname.startsWith("/solitaire"));
    if (puzzle) Object.assign(document.getElementById("puzzle"), { href: puzzle.url, hidden: false });
  }
}

const keepAsking = () => setTimeout(() => ask().then(keepAsking), ASK_MS);

document.getElementById("again").onclick = (event) => {
  event.preventDefault();
  goBack();
};
withStorage(() => history.replaceState(history.state ?? JSON.parse(sessionStorage.lastForm)[location.href], "")); // see names.js
addEventListener("online", ask);
keepAsking();
if (isSecureContext) offerTheLastPuzzle();

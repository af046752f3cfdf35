// It shows alerts, and answers for the server when that cannot be reached. It stores nothing itself:
// offline/keeping.js does. Pages always come from the server if they can, so none is ever out of date.
const PATIENCE_MS = 20000; // a weak signal may neither answer nor fail
const PROXY_ERRORS = [502, 504];
const CHANGES_THE_PLAYER = /^\/(sailors$|devices\/|record\/erase$)/;

const kept = (request) => caches.match(request, { ignoreVary: true }).catch(() => undefined);

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(Promise.all([registration.navigationPreload?.enable(), clients.claim()])));

addEventListener("fetch", (event) => {
  const { request } = event;
  // Another site's form must reach the server as that site's, so it is not passed on from here.
  const isOurForm = request.method === "POST" && request.mode === "navigate" && request.referrer.startsWith(`${location.origin}/`);
  if (isOurForm) event.respondWith(answerTo(request));
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(pageFor(event));
  else if (new URL(request.url).pathname.startsWith("/static/")) event.respondWith(kept(request).then((file) => file ?? fetch(request)));
});

async function pageFor({ request, preloadResponse }) {
  const asked = (async () => (await preloadResponse) ?? fetch(request))();
  const tooLong = new Promise((resume) => setTimeout(resume, PATIENCE_MS));
  const answer = await Promise.race([asked.catch(() => null), tooLong]);
  if (answer && !PROXY_ERRORS.includes(answer.status)) return answer;
  return (await kept(request)) ?? (await kept("/offline")) ?? asked;
}

/** A form that cannot be sent goes back to its page, for which the offline page then waits. */
async function answerTo(form) {
  const answer = await fetch(form).catch(() => null);
  if (!answer || PROXY_ERRORS.includes(answer.status)) return Response.redirect(form.referrer, 303);
  if (CHANGES_THE_PLAYER.test(new URL(form.url).pathname)) await dropPuzzles().catch(() => {});
  return answer;
}

/** The next page would drop them too, but the signal may go before it comes. */
async function dropPuzzles() {
  for (const name of await caches.keys()) if (/\.puzzles\./.test(name)) await caches.delete(name);
}

addEventListener("push", (event) => {
  const { title, url, ...look } = event.data.json();
  event.waitUntil(registration.showNotification(title, { ...look, data: url, renotify: true }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});

async function openPage(path) {
  const tabs = await clients.matchAll({ type: "window" });
  const tab = tabs.find(({ url }) => new URL(url).pathname === path);
  return tab ? tab.focus() : clients.openWindow(path);
}

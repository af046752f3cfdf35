import { byId, localDate } from "./page.js";
import "./sharing.js";
import { play } from "./solitaire/playing.js";

// The server knows only UTC, and the player's own date may be another.
const utcDay = document.querySelector("[data-utc-day]")?.dataset.utcDay;
if (utcDay && utcDay !== localDate()) location.replace(`/solitaire/play/${localDate()}`);
else if (byId("solitaire")) play(byId("solitaire"));

// A typed puzzle outlives a reload.
document.addEventListener("htmx:finally:request", () => {
  if (byId("typing")) history.replaceState(null, "", `?${new URLSearchParams(new FormData(byId("typing")))}`);
});

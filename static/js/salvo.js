// Aiming without waiting for the server, and lighting up volleys.
import { all, byId, on, onEveryRender, say, shownVersion, speak, withStorage } from "./page.js";

// The tab keeps a half-made aim through a reload, which a phone may do unasked.
const AIM_KEY = `aim:${location.pathname}`;
const firstAim = withStorage(() => sessionStorage[AIM_KEY]) ?? byId("aim")?.value ?? "";
const aimed = new Set(firstAim.split(" ").filter(Boolean));
let lit = { turns: [], by: null };
let explained = null;
let version = shownVersion();

const shotsAllowed = () => Number(byId("fire").dataset.shots);
const isYourTurn = () => byId("fire").dataset.turnOf === "you";
const canFire = () => isYourTurn() && aimed.size === shotsAllowed();

function drawAim() {
  for (const square of all(".sq[aria-pressed]")) {
    square.setAttribute("aria-pressed", aimed.has(square.value));
  }
  byId("aim").value = [...aimed].join(" ");
  withStorage(() => (sessionStorage[AIM_KEY] = byId("aim").value));
  byId("aimed").textContent = `${aimed.size}/${shotsAllowed()}`;
  byId("fire").setAttribute("aria-disabled", !canFire());
}

function forgetAim() {
  aimed.clear();
  withStorage(() => sessionStorage.removeItem(AIM_KEY));
}

function drawLights() {
  for (const square of all("button.sq[data-turn]")) {
    square.classList.toggle("lit", lit.turns.includes(square.dataset.turn));
  }
  for (const button of all("[data-lights]")) button.setAttribute("aria-pressed", button.id === lit.by);
}

/** Selecting the same thing again puts the lights out. */
function light(by, turns) {
  lit = lit.by === by ? { turns: [], by: null } : { turns, by };
  drawLights();
  const squares = all(".sq.lit").map((square) => square.value);
  speak(squares.length ? `Lit up: ${squares.join(", ")}` : "Nothing is lit up");
}

/** Returns whether it could. */
function toggleAim(name) {
  if (!aimed.delete(name)) {
    if (aimed.size === shotsAllowed()) return false;
    aimed.add(name);
  }
  drawAim();
  speak(`${aimed.size} of ${shotsAllowed()} aimed`);
  return true;
}

/** What the defender said about a turn, as the history has it. */
const reportOf = (turn) => `Turn ${turn}: ${byId(`turn-${turn}`).nextSibling.lastChild.textContent}.`;

on("click", ".salvo button.sq", (square, event) => {
  const aiming = byId("tool").value === "aim";
  const sureWater = square.matches('.certain[data-note="water"]');
  if (!aiming && !sureWater) return; // pencil marks are kept by the server
  event.preventDefault();
  const { turn, why } = square.dataset;
  // The first tap on certain water only asks why, so that asking never wastes a shot.
  const asking = sureWater && explained !== square.value && !aimed.has(square.value);
  explained = square.value;
  if (turn) light(`turn-${turn}`, [turn]);
  if (why || turn) say(why || reportOf(turn));
  if (turn || !aiming) return;
  if (asking) say(`${why} Tap again to aim here.`);
  else if (!toggleAim(square.value) && !why) say("That’s all your shots. Take one back, or press Fire.");
});

on("change", "#tool", ({ value }) => {
  const advice = { aim: "Tap squares to aim.", rubber: "Tap a guess to rub it out." };
  say(advice[value] ?? "Tap squares to pencil in your guess. Only you see it.");
});

on("click", "[data-lights]", (button) => {
  light(button.id, button.dataset.lights.split(" "));
  button.closest(":popover-open")?.hidePopover();
});

on("click", "#fire", (_, event) => {
  byId("tool").value = "aim";
  if (canFire()) return;
  event.preventDefault();
  const left = shotsAllowed() - aimed.size;
  say(isYourTurn() ? `Aim at ${left} more ${left === 1 ? "square" : "squares"} first.` : "Not yet! It isn’t your turn.");
});

// The second half of a double tap on Fire finds its volley already fired.
document.addEventListener("htmx:before:request", (event) => {
  if (event.detail.ctx.request.submitter?.id === "fire" && !canFire()) event.preventDefault();
});

onEveryRender(() => {
  if (shownVersion() !== version) lit = { turns: [], by: null };
  version = shownVersion();
  if (!byId("fire")) return forgetAim(); // on one device, the next player starts afresh
  const stillOpen = [...aimed].filter((name) => !byId(`theirs-${name}`).dataset.mark);
  aimed.clear();
  for (const name of stillOpen.slice(0, shotsAllowed())) aimed.add(name);
  drawAim();
  drawLights();
});

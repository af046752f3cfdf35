// Aiming without waiting for the server, and lighting up volleys.
import { all, byId, on, onEveryRender, shownVersion, speak, withStorage } from "../page.js";
import { isPencilling } from "./pencils.js";
import { sound } from "./sounds.js";
import { refuse } from "./taps.js";
import { named, remark, words } from "./words.js";

// The tab keeps a half-made aim through a reload, which a phone may do unasked.
const aimKey = () => `aim:${location.pathname}:${document.querySelector(".side.theirs")?.dataset.owner}`;
let key = null;
let aimed = new Set();
let lit = { turns: [], by: null };
let explained = null;
let version = shownVersion();

const shotsAllowed = () => Number(byId("fire").dataset.shots);
const isYourTurn = () => byId("version").dataset.turnOf === "you";
const canFire = () => isYourTurn() && aimed.size === shotsAllowed();

function drawAim() {
  for (const square of all(".sq[aria-selected]")) {
    const selected = `${aimed.has(square.value)}`;
    if (square.getAttribute("aria-selected") !== selected) square.setAttribute("aria-selected", selected);
  }
  byId("aim").value = [...aimed].join(" ");
  withStorage(() => (aimed.size ? sessionStorage.setItem(key, byId("aim").value) : sessionStorage.removeItem(key)));
  byId("aimed").textContent = `${aimed.size}/${shotsAllowed()}`;
  byId("fire").setAttribute("aria-disabled", !canFire());
}

function drawLights() {
  for (const square of all("button.sq[data-turn]")) {
    square.classList.toggle("lit", lit.turns.includes(square.dataset.turn));
  }
  byId("lake-theirs").classList.toggle("lights-on", lit.turns.some(Boolean));
  for (const button of all("[data-lights]")) button.setAttribute("aria-pressed", button.id === lit.by);
}

/** Selecting the same thing again puts the lights out. */
function light(by, turns) {
  lit = lit.by === by ? { turns: [], by: null } : { turns, by };
  drawLights();
  const squares = all(".sq.lit");
  speak(squares.length ? words("lit", named(squares)) : words("unlit"));
}

function toggleAim(square) {
  if (!aimed.delete(square.value)) {
    if (aimed.size === shotsAllowed()) return refuse(square, square.dataset.why ?? words("too_many_aimed"));
    aimed.add(square.value);
  }
  drawAim();
  sound("aim");
  speak(words("aimed", aimed.size, shotsAllowed()));
}

/** What the defender said about a turn, as the history has it. */
function reportOf(turn) {
  const report = byId(`row-${turn}`).querySelector('.yours [role="img"]').getAttribute("aria-label");
  return words("report", turn, report);
}

on("click", ".salvo button.sq", (square, event) => {
  if (isPencilling()) return; // pencil marks are kept by the server
  event.preventDefault();
  const { turn, why } = square.dataset;
  // The first tap on sure water only asks why, so that asking never wastes a shot.
  const isSureWater = square.matches('.dimmed, [data-certain="water"]');
  const asking = isSureWater && explained !== square.value && !aimed.has(square.value);
  explained = square.value;
  if (square.matches(".island")) {
    refuse(square, words("island"));
  } else if (turn) {
    light(`turn-${turn}`, [turn]);
    remark(why ?? reportOf(turn));
  } else if (asking) {
    refuse(square, `${why ?? words("dimmed")} ${words("tap_again")}`);
  } else {
    if (why) remark(why);
    toggleAim(square);
  }
});

on("click", "[data-lights]", (button) => {
  light(button.id, button.dataset.lights.split(" "));
  if (button.closest("#history")) {
    button.closest(":popover-open")?.hidePopover(); // so that the lit squares can be seen
    remark(reportOf(button.dataset.lights));
  }
});

on("click", "#fire", (button, event) => {
  if (canFire()) return;
  event.preventDefault();
  if (event.detail < 2) refuse(button, words(isYourTurn() ? "wrong_volley_size" : "not_your_turn"));
});

// The second half of a double tap on Fire finds its volley already fired.
document.addEventListener("htmx:before:request", (event) => {
  const { submitter } = event.detail.ctx.request;
  if (submitter?.id === "fire" && submitter.isConnected && !canFire()) event.preventDefault();
});

onEveryRender(() => {
  if (shownVersion() !== version) {
    lit = { turns: [], by: null };
    requestAnimationFrame(() => byId("history")?.scrollTo(0, 0));
  }
  version = shownVersion();
  if (!byId("fire")) return (key = null);
  if (key !== aimKey()) {
    key = aimKey(); // on one device, each player has their own
    aimed = (withStorage(() => sessionStorage.getItem(key)) ?? byId("aim").value).split(" ");
  }
  const stillOpen = [...aimed].filter((name) => byId(`theirs-${name}`)?.hasAttribute("aria-selected"));
  aimed = new Set(stillOpen.slice(0, shotsAllowed()));
  drawAim();
  drawLights();
});

// Things that fly, splash and sink. Only transforms and opacity move; moments.css has the looks.
import { all, mayMove, positionOf } from "../page.js";

const FORWARD_SHARE = 0.82; // of the screen's shorter side, for a lake that has come forward
const SMALL_LAKE = 260; // pixels, under which it does

const sky = document.body.appendChild(Object.assign(document.createElement("div"), { className: "sky", dir: "ltr" }));
sky.setAttribute("aria-hidden", "true");

/** Adds an element that clears itself away. Each of its `bits` children gets numbers to scatter by. */
function spawn(parent, className, ms, style = {}, bits = 0) {
  const element = Object.assign(document.createElement("div"), { className });
  element.setAttribute("aria-hidden", "true");
  Object.assign(element.style, style);
  for (let n = 0; n < bits; n++) {
    const bit = element.appendChild(document.createElement("i"));
    bit.style.setProperty("--n", (n + Math.random() * 0.6) / bits);
    bit.style.setProperty("--luck", Math.random());
  }
  if (ms) setTimeout(() => element.remove(), ms);
  return parent.appendChild(element);
}

function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2, width };
}

/** The columns and rows that these squares span. */
function spanOf(names) {
  const [columns, rows] = [0, 1].map((axis) => names.map((name) => positionOf(name)[axis]));
  const [left, top] = [Math.min(...columns), Math.min(...rows)];
  return { left, top, width: Math.max(...columns) - left + 1, height: Math.max(...rows) - top + 1 };
}

const inSquares = (span) => Object.fromEntries(Object.entries(span).map(([side, n]) => [side, `calc(var(--sq) * ${n})`]));
const squaresOf = (hull) => hull.dataset.boat.split(" ");
const at = (x, y, scale) => ({ transform: `translate(${x}px, ${y}px) scale(${scale})` });

/** Throws a ball at each square. It hangs there until it is dropped, as the answer may be slow. */
export function launch(source, squares, ms) {
  const from = source ? centreOf(source) : { x: innerWidth / 2, y: innerHeight };
  return squares.map(centreOf).map((to) => ballBetween(from, to, ms));
}

function ballBetween(from, to, ms) {
  const size = Math.min(Math.max(to.width * 0.42, 13), 26);
  const ball = spawn(sky, "ball", 0, { width: `${size}px`, margin: `${-size / 2}px` });
  const height = size * 2.2;
  const arc = [0, 0.2, 0.4, 0.6, 0.8, 1].map((t) => {
    const lift = height * t + Math.sin(t * Math.PI) * Math.abs(to.x - from.x) * 0.22;
    return at(from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t - lift, 0.8 + 0.7 * Math.sin(t * 2));
  });
  const risenAt = performance.now() + ms;
  ball.animate(arc, { duration: ms, easing: "cubic-bezier(.2, .5, .5, 1)", fill: "forwards" });
  return {
    risen: () => Math.max(0, risenAt - performance.now()),
    drop: (dropMs) => ball.animate([arc.at(-1), at(to.x, to.y, 0.7)], { duration: dropMs, easing: "ease-in", fill: "forwards" }),
    remove: () => ball.remove(),
  };
}

/** A splash, splinters, or where the report does not say which, a puff of smoke. */
export function impact(square) {
  const kind = { miss: "splash", unknown: "puff" }[square.dataset.mark] ?? "blast";
  const place = inSquares(spanOf([square.dataset.square]));
  spawn(square.closest(".water"), `impact ${kind}`, 900, place, kind === "blast" ? 10 : 7);
  square.classList.add("landed");
  setTimeout(() => square.classList.remove("landed"), 500);
}

/** A copy of the wreck, in its wooden colours, rises, tilts and goes down. */
export function sink(wreck, ms) {
  const span = spanOf(squaresOf(wreck));
  const boat = spawn(wreck.closest(".water"), `foundering ${span.height > span.width ? "down" : "across"}`, ms + 300, inSquares(span), 8);
  boat.style.setProperty("--time", `${ms}ms`);
  const picture = wreck.ownerSVGElement.cloneNode(false);
  picture.removeAttribute("id");
  picture.setAttribute("viewBox", Object.values(span).map((squares) => squares * 40).join(" "));
  picture.append(wreck.firstElementChild.cloneNode(true));
  boat.appendChild(document.createElement("span")).append(picture);
}

/** Brings a small lake to the middle of the screen, large. False if there is no need. */
export function bringForward(side) {
  const box = side.querySelector(".lake-box");
  const { x, y, width } = centreOf(box);
  if (side.matches(".forward") || width > SMALL_LAKE) return false;
  const scale = (FORWARD_SHARE * Math.min(innerWidth, innerHeight)) / width;
  side.classList.add("forward");
  Object.assign(box.style, at(innerWidth / 2 - x, innerHeight * 0.46 - y, scale));
  return true;
}

export function sendBack() {
  const side = document.querySelector(".forward");
  side?.classList.remove("forward");
  side?.querySelector(".lake-box").removeAttribute("style");
}

export const clearCallOut = () => sky.querySelector(".callout")?.remove();

/** The news in big letters, on the lake's edge that is furthest from the shot. */
export function callOut(side, square, text, className) {
  const lake = side.querySelector(".lake-box").getBoundingClientRect();
  const isLow = centreOf(square).y > lake.top + lake.height / 2;
  const y = lake.top + lake.height * (isLow ? 0.2 : 0.8);
  const middle = lake.left + lake.width / 2;
  const half = Math.min(middle, innerWidth - middle);
  clearCallOut();
  const place = { top: `${Math.min(y, innerHeight - 40)}px`, left: `${middle - half}px`, width: `${half * 2}px` };
  const line = spawn(sky, `callout ${className}`, 1500, place).appendChild(document.createElement("p"));
  line.append(document.createElement("i"), Object.assign(document.createElement("span"), { dir: "auto", textContent: text }));
}

export function jolt(element, pixels) {
  const steps = [0, -1, 0.9, -0.6, 0.35, 0].map((step) => ({ translate: `${step * pixels}px ${step * pixels * -0.4}px` }));
  element.animate(steps, 320);
}

/** The screen's edges glow red. */
export const alarm = () => spawn(sky, "alarm", 900);

export const confetti = () => spawn(sky, "confetti", 3600, {}, 48);

export function leap(frog) {
  const poses = ["none", "translateY(4%) scale(1.1, .86)", "translateY(-16%) scale(.95, 1.1) rotate(-8deg)", "none"];
  frog.animate({ transform: poses }, { duration: 380, easing: "ease-out" });
}

export function shrug(element) {
  if (mayMove()) jolt(element, 3);
}

/** Outlines the wrecks that a dimmed square lies beside, with the water that they rule out. */
export function pointOutWrecks(square) {
  const water = square.closest(".water");
  const [column, row] = positionOf(square.dataset.square);
  const last = positionOf(all(".sq", water).at(-1).dataset.square);
  const isBeside = ([x, y]) => Math.abs(x - column) <= 1 && Math.abs(y - row) <= 1;
  for (const wreck of all(".wreck", water)) {
    const names = squaresOf(wreck);
    const near = names.filter((name) => isBeside(positionOf(name)));
    if (!near.length) continue;
    // A box round a bent wreck would take in water that it does not rule out, so one square stands for it.
    const whole = spanOf(names);
    const { left, top, width, height } = whole.width * whole.height === names.length ? whole : spanOf(near.slice(0, 1));
    const [x, y] = [Math.max(left - 1, 0), Math.max(top - 1, 0)];
    const berth = { left: x, top: y, width: Math.min(left + width, last[0]) - x + 1, height: Math.min(top + height, last[1]) - y + 1 };
    spawn(water, "berth", 1400, inSquares(berth));
    spawn(water, "berth cause", 1400, inSquares({ left, top, width, height }));
  }
}

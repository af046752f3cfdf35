// A lake is one tab stop, and the arrow keys move within it.
import { all, byId, nameOf, on, onEveryRender, positionOf, squareIn } from "./page.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = { r: "turn", f: "fire" };
let current = "A1";
let byKeyboard = false;

const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);
const enterLake = () => document.querySelector('button.sq[tabindex="0"]')?.focus();

function setTabStop() {
  for (const square of all("button.sq")) square.tabIndex = square.value === current ? 0 : -1;
}

function destination(key, square) {
  const [column, row] = positionOf(square.value);
  const [lastColumn] = positionOf(square.parentElement.lastElementChild.value);
  if (key === "Home") return nameOf(0, row);
  if (key === "End") return nameOf(lastColumn, row);
  return key in STEPS ? nameOf(column + STEPS[key][0], row + STEPS[key][1]) : null;
}

on("keydown", "button.sq", (square, event) => {
  const name = isPlain(event) && destination(event.key, square);
  if (name) {
    event.preventDefault();
    squareIn(square.parentElement, name)?.focus();
  }
});

on("keydown", "form button", (button, event) => {
  if (!isPlain(event) || document.querySelector(":popover-open")) return;
  byId(SHORTCUTS[event.key.toLowerCase()])?.click();
  // A tap on the square by which a boat is held lets go of it.
  if (event.key === "Escape" && byId("grip")?.value) squareIn(button.form, byId("grip").value).click();
});

// In a battle that has just opened, an arrow key goes straight to the lake.
addEventListener("keydown", (event) => {
  if (isPlain(event) && event.key in STEPS && event.target === document.body && byId("battle")) enterLake();
});

on("focusin", "button.sq", (square) => {
  current = square.value;
  setTabStop();
});

addEventListener("keydown", () => (byKeyboard = true), true);
addEventListener("pointerdown", () => (byKeyboard = false), true);

onEveryRender(() => {
  setTabStop();
  // When an answer removes the focused control, the keyboard carries on from the lake.
  if (byKeyboard && document.activeElement === document.body) enterLake();
});

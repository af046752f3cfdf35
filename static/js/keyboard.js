// A lake is one tab stop, and the arrow keys move within it.
import { all, byId, nameOf, on, onEveryRender, positionOf, squareIn } from "./page.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = { r: "turn", f: "fire" };
let current = "A1";
let byKeyboard = false;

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
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const name = destination(event.key, square);
  if (name) {
    event.preventDefault();
    squareIn(square.parentElement, name)?.focus();
  }
  byId(SHORTCUTS[event.key.toLowerCase()])?.click();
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
  if (byKeyboard && document.activeElement === document.body) {
    document.querySelector('button.sq[tabindex="0"]')?.focus();
  }
});

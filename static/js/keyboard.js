// A lake is one tab stop, and the arrow keys move within it. An open dialog keeps the keyboard.
import { all, byId, nameOf, on, onEveryRender, positionOf, squareIn } from "./page.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = { r: "turn", m: "flip", f: "fire" };
let current = "A1";
let byKeyboard = false;
let openDialog = null;

export const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);
const enterLake = () => document.querySelector('button.sq[tabindex="0"]')?.focus();

/** The Latin letter on the key, or on a keyboard with other letters, the one in its place. */
export const letterOf = ({ key, code }) => (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

function setTabStop() {
  for (const square of all("button.sq")) {
    const index = square.value === current ? 0 : -1;
    if (square.getAttribute("tabindex") !== `${index}`) square.tabIndex = index;
  }
}

function destination({ key, ctrlKey }, square) {
  const [column, row] = positionOf(square.value);
  const [lastColumn, lastRow] = positionOf(all("button.sq", square.closest(".water")).at(-1).value);
  if (key === "Home") return nameOf(0, ctrlKey ? 0 : row);
  if (key === "End") return nameOf(lastColumn, ctrlKey ? lastRow : row);
  return key in STEPS && !ctrlKey ? nameOf(column + STEPS[key][0], row + STEPS[key][1]) : null;
}

on("keydown", "button.sq", (square, event) => {
  const name = !event.altKey && !event.metaKey && destination(event, square);
  if (name) {
    event.preventDefault();
    squareIn(square.closest(".water"), name)?.focus();
  }
});

on("keydown", "body", (body, event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (!isPlain(event) || isTyping || document.querySelector(":popover-open")) return;
  byId(SHORTCUTS[letterOf(event)])?.click();
  // A tap on the square by which a boat is held lets go of it.
  if (event.key === "Escape" && byId("grip")?.value) squareIn(byId("grip").form, byId("grip").value).click();
  // In a battle that has just opened, an arrow key goes straight to the lake.
  if (event.key in STEPS && byId("battle") && [body, byId("target")].includes(event.target)) {
    event.preventDefault();
    enterLake();
  }
});

on("focusin", "button.sq", (square) => {
  current = square.value;
  setTabStop();
});

addEventListener("keydown", () => (byKeyboard = true), true);
addEventListener("pointerdown", () => (byKeyboard = false), true);

/** A popover opens without a script, but unlike a modal dialog it leaves the page behind it alive. */
function keepFocusInDialog() {
  for (const element of all("[inert]")) element.inert = false;
  for (let inside = openDialog; inside?.isConnected && inside !== document.body; inside = inside.parentElement) {
    for (const sibling of inside.parentElement.children) sibling.inert = sibling !== inside;
  }
}

// Before it closes, as the browser then gives the focus back to the button that opened it.
document.addEventListener("beforetoggle", ({ target, newState }) => {
  if (!target.matches('[role="dialog"]')) return;
  openDialog = newState === "open" ? target : null;
  keepFocusInDialog();
}, true);

document.addEventListener("toggle", ({ target }) => {
  if (target === openDialog) target.querySelector("button")?.focus();
}, true);

document.addEventListener("htmx:before:swap", ({ detail: { ctx, tasks } }) => {
  // Changing the focused square's tabindex, even back again, would force the page to be laid out.
  for (const { target, fragment } of tasks) {
    if (target === document.activeElement && target.matches(".sq")) fragment.firstChild.tabIndex = target.tabIndex;
  }
  // The focus must not pass to the other lake, where a second Enter would fire for the other player.
  if (ctx.hx?.reswap && document.activeElement.matches(".shared .sq")) document.activeElement.blur();
});

onEveryRender(() => {
  setTabStop();
  keepFocusInDialog();
  if (!byKeyboard || document.activeElement !== document.body) return;
  // The answer has removed the focused control.
  if (byId("target")) byId("target").focus();
  else if (!document.querySelector("[data-secret]")) enterLake();
});

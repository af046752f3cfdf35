// A boat in the fleet list lights up the volleys that hit it, and the keyboard goes on after an answer.
import { all, byId, on, onEveryRender } from "./page.js";

on("click", "[data-lights]", (button) => {
  const turns = button.getAttribute("aria-pressed") === "true" ? [] : button.dataset.lights.split(" ");
  for (const other of all("[data-lights]")) other.setAttribute("aria-pressed", other === button && turns.length > 0);
  for (const square of all(".sq[data-turn]")) square.classList.toggle("lit", turns.includes(square.dataset.turn));
});

onEveryRender(() => {
  if (byId("onwards")?.matches(".main")) byId("onwards").focus({ preventScroll: true });
});

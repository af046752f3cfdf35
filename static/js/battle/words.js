// The sentences that the page has handed over, in the reader's language.
import { byId, say } from "../page.js";

export function words(name, ...values) {
  const sentence = byId("words").querySelector(`[data-for="${name}"]`).textContent;
  return sentence.replace(/\{(\d)\}/g, (_, n) => values[n]);
}

/** Squares as the reader's language writes them, which is how their labels begin: B2, or (2, 9). */
export const named = (squares) => squares.map((square) => square.getAttribute("aria-label").split(/,(?![^(]*\))/)[0]).join(", ");

/** Hop says it, aloud too where he has a voice. */
export function remark(text) {
  say(text);
  document.dispatchEvent(new Event("remark"));
}

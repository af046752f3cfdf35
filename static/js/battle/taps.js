// Single shots: which taps are sent, and what becomes of those that wait.
import { byId, on } from "../page.js";
import { pointOutWrecks, shrug } from "./effects.js";
import { isPencilling } from "./pencils.js";
import { sound } from "./sounds.js";
import { remark, words } from "./words.js";

/** Whether a tap on this fires a single shot. */
export const isShot = (element) => Boolean(element?.matches(".battle:not(.salvo) button.sq")) && !isPencilling();

/** The name of the reason why a tap here would fire nothing, if there is one. */
function refusalOf(square) {
  if (square.dataset.mark) return "already_fired";
  if (square.matches(".island")) return "island";
  if (square.matches("[aria-disabled]")) return "dimmed";
  return byId("version")?.dataset.turnOf === "you" ? null : "not_your_turn";
}

/** Shows why, for a player who cannot read it. */
export function refuse(square, text) {
  remark(text);
  sound("refused");
  shrug(square);
  if (square.matches(".dimmed")) pointOutWrecks(square);
}

on("click", "button.sq", (square, event) => {
  if (!isShot(square)) return;
  const refusal = refusalOf(square);
  if (!refusal && !square.matches(".pending")) return;
  event.preventDefault();
  const isSecondHalfOfDoubleTap = event.detail > 1 && !square.matches("[aria-disabled]");
  if (refusal && !isSecondHalfOfDoubleTap) refuse(square, words(refusal));
});

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (isShot(ctx.request.submitter)) ctx.request.submitter.classList.add("pending");
});

// While a tap waited, the shots before it may have dimmed its square or ended the turn.
document.addEventListener("htmx:before:request", (event) => {
  const square = event.detail.ctx.request.submitter;
  const refusal = square?.isConnected && square.matches(".pending") && refusalOf(square);
  if (!refusal) return;
  event.preventDefault();
  remark(words(refusal));
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  ctx.request.submitter?.classList.remove("pending");
});

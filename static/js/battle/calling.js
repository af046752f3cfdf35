// Call your shot: the field stays as it is from shot to shot, so that a phone's keyboard stays up.
import { byId, on, onEveryRender } from "../page.js";
import { sound } from "./sounds.js";
import { refuse } from "./taps.js";
import { words } from "./words.js";

const KEYBOARD_UP_BELOW = 480; // pixels of height left in view
let sent = null; // the call that awaits its answer

const isCall = (ctx) => ctx.request.submitter?.matches('[name="do"][value="call"]');

// A tap may pencil, or light up a volley, but it never reaches the scripts that aim and fire.
addEventListener("click", (event) => {
  const square = event.target.closest?.(".called button.sq");
  const tool = square?.form.elements.tool?.value;
  if (!square || (tool && (tool !== "aim" || square.dataset.turn))) return;
  event.preventDefault();
  event.stopPropagation();
  refuse(square, square.dataset.why ?? words("call_it"));
}, true);

// A second press must not call the same square again. Enter comes here too, as a click.
on("click", '[name="do"][value="call"]', (button, event) => {
  if (sent !== null || (event.detail > 1 && !byId("call").value)) event.preventDefault();
  byId("call").focus({ preventScroll: true });
});

on("mousedown", "#call-fire", (button, event) => event.preventDefault()); // it would take the focus

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (isCall(ctx)) sent = byId("call").value;
});

// Only what was fired is cleared: not a slip, nor what has been typed since.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!isCall(ctx)) return;
  const field = byId("call");
  const answered = field && ctx.response?.status === 200 && !ctx.hx?.reswap;
  if (answered && byId("slip").textContent) sound("refused");
  else if (answered && field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
  sent = null;
});

/** A keyboard covers the page without resizing it, so no style sheet can know how much is left. */
function fitAboveKeyboard() {
  // Reading the viewport forces a layout, which a tap on the lake should not pay for.
  const { height, scale, offsetTop } = document.activeElement?.id === "call" ? visualViewport : {};
  const typing = height * scale < KEYBOARD_UP_BELOW;
  document.body.classList.toggle("typing", typing);
  if (!typing) return;
  document.body.style.setProperty("--in-view", `${height}px`);
  document.body.style.setProperty("--scrolled", `${offsetTop}px`);
}

for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, fitAboveKeyboard);
for (const type of ["focusin", "focusout"]) document.addEventListener(type, fitAboveKeyboard);
onEveryRender(fitAboveKeyboard);

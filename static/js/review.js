// Stepping through a review in place. Every control moves the slider, and htmx fetches its step.
import { all, byId, on } from "./page.js";

const MOVES = { back: -1, on: 1 };
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

function show(shot) {
  const slider = byId("shot");
  const before = slider.value;
  slider.value = shot; // which keeps it within the game
  if (slider.value !== before || byId("unveil")) slider.dispatchEvent(new Event("input", { bubbles: true }));
}

const moveBy = (steps) => show(byId("shot").valueAsNumber + steps);

on("input", "#shot", (slider) => {
  const ends = { back: slider.min, on: slider.max };
  for (const button of all("[name=move]")) {
    button.setAttribute("aria-disabled", slider.value === ends[button.value]);
  }
  for (const cursor of all(".plot .cursor")) cursor.setAttribute("x", slider.value - 1);
});

// Not at once: Safari refuses a page that rewrites its address too often.
on("input", "#shot, #show-boats", debounced(keepPlaceInAddress, 350));

function keepPlaceInAddress() {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(byId("stepper")))}`);
}

function debounced(action, delay) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
}

on("change", "#show-boats", () => moveBy(0));

on("click", "[name=move]", (button, event) => {
  event.preventDefault();
  moveBy(MOVES[button.value]);
});

on("click", "a[data-shot]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(link.dataset.shot);
  bringLakeIntoView();
});

on("click", ".plot", (plot, event) => {
  const { left, width } = plot.getBoundingClientRect();
  show(Math.ceil(((event.clientX - left) / width) * byId("shot").max));
  bringLakeIntoView();
});

function bringLakeIntoView() {
  byId("shot").focus({ preventScroll: true });
  const [top, bottom] = [byId("replay").getBoundingClientRect().top, byId("comment").getBoundingClientRect().bottom];
  if (top < 0 || bottom > innerHeight) byId("replay").scrollIntoView();
}

on("keydown", "body:has(#shot)", (_, event) => {
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (modified || !(event.key in KEYS)) return;
  event.preventDefault();
  moveBy(KEYS[event.key]);
});

// The counters of House Rules, and keeping that form to the choices that are possible and would make a difference.
import { all, byId, on } from "./page.js";
import { recheckError } from "./rules/errors.js";
import { countsOf, typedFleet } from "./rules/fleet.js";
import { redrawPicture } from "./rules/picture.js";

const form = byId("picker");
const { counts, fleet, shots, sinking, pooled, name_hits: nameHits, touching } = form.elements;

const countIn = (counter) => Number.parseInt(counter.value, 10) || 0;

function offerOptions(radios, isPointless, fallback) {
  for (const radio of radios) radio.parentElement.hidden = radio.disabled = isPointless(radio.value);
  if (isPointless(radios.value)) radios.value = fallback;
}

function tidy() {
  // With a typed fleet that cannot be read, every choice stays open.
  const numbers = fleet.value.trim() && !countsOf(fleet.value, counts.length) ? [] : [...counts].map(countIn);
  const drawn = [...all('[name="picture_counts"]').map(countIn), Math.sign(all('[name="drawn"]:checked').length)];
  const boats = numbers.length && [...numbers, ...drawn].reduce((sum, number) => sum + number);
  const oneBoat = boats === 1;
  touching.parentElement.hidden = nameHits.parentElement.hidden = oneBoat;
  byId("sinking").hidden = oneBoat; // its sinking ends the game
  offerOptions(shots, (value) => value === "afloat" && oneBoat, "1");
  const pointless = {
    revealed: pooled.checked && shots.value !== "1",
    announced: nameHits.checked, // the named hits already tell which boat it was
    silent: shots.value === "afloat" || (boats > 0 && boats === numbers[0]), // there every hit sinks
  };
  offerOptions(sinking, (value) => Boolean(pointless[value]), "named");
}

on("click", "[data-step]", (button) => {
  const counter = button.parentElement.querySelector("input");
  counter.value = Math.max(0, countIn(counter) + Number(button.dataset.step));
  counter.dispatchEvent(new Event("input", { bubbles: true }));
});

// Not on "change", which comes as a field loses focus and would move a button from under the press.
form.addEventListener("input", ({ target }) => {
  if (target.name === "counts" && fleet.value) fleet.value = typedFleet([...counts].map((counter) => counter.value));
  if (target === fleet) countsOf(fleet.value, counts.length)?.forEach((count, index) => (counts[index].value = count));
  tidy();
  if (target.name !== "name") recheckError(form);
  if (target.closest(".house")) redrawPicture(form);
  if (target.value === "house") form.querySelector(".house").scrollIntoView({ block: "start" });
});

if (!form.querySelector(".error")) tidy(); // a refusal keeps what was chosen

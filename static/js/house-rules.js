// Keep the house-rules form to the choices that are possible and would make a difference.
import { byId } from "./page.js";

const form = byId("picker");
const { fleet, shots, sinking, pooled, name_hits: nameHits, touching } = form.elements;

function offerOptions(select, isPointless, fallback) {
  for (const option of select.options) option.hidden = option.disabled = isPointless(option.value);
  if (select.selectedOptions[0].disabled) select.value = fallback;
}

function tidy() {
  const lengths = (fleet.value.match(/\d+/g) ?? []).map(Number);
  const oneBoat = lengths.length === 1;
  touching.parentElement.hidden = nameHits.parentElement.hidden = oneBoat;
  sinking.parentElement.hidden = oneBoat; // its sinking ends the game
  offerOptions(shots, (value) => value === "afloat" && oneBoat, "1");
  const pointless = {
    revealed: pooled.checked && shots.value !== "1",
    announced: nameHits.checked, // the named hits already tell which boat it was
    silent: shots.value === "afloat" || Math.max(...lengths) === 1, // there every hit sinks
  };
  offerOptions(sinking, (value) => Boolean(pointless[value]), "named");
}

form.addEventListener("change", ({ target }) => {
  tidy();
  if (target.value === "house") form.querySelector(".house").scrollIntoView({ block: "nearest" });
});

if (!form.querySelector(".error")) tidy(); // a refusal keeps what was chosen

// The picture of House Rules follows the form, and so does the size of the lake that islands are put on.
import { byId } from "../page.js";
import { asker } from "./asking.js";

export const redrawPicture = asker("/rules/picture", async (answer, form) => {
  if (!answer.ok) return;
  const parts = new DOMParser().parseFromString(await answer.text(), "text/html");
  byId("house-picture").replaceChildren(...parts.getElementById("house-picture").childNodes);
  const ticks = parts.getElementById("island-ticks");
  if (!ticks.dataset.size || ticks.dataset.size === byId("island-ticks").dataset.size) return;
  byId("island-ticks").replaceWith(ticks);
  form.elements.width.dispatchEvent(new Event("input", { bubbles: true })); // islands may have gone with their squares
});

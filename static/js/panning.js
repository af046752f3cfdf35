// A big lake pans, or is shown whole.
import { byId, on, onEveryRender, withStorage } from "./page.js";

let shown = null;

// Setting up and firing each have their own choice, as they start from different ones.
const keyOf = (zoom) => `whole-lake:${zoom.form.id}`;

on("change", "#zoom", (zoom) => withStorage(() => localStorage.setItem(keyOf(zoom), zoom.checked)));

onEveryRender(() => {
  const zoom = byId("zoom");
  const chosen = zoom && withStorage(() => localStorage.getItem(keyOf(zoom)));
  if (chosen) zoom.checked = chosen === "true";

  // A new hint may lie out of sight.
  const hinted = document.querySelector(".big button.hinted");
  if (hinted !== shown) hinted?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown = hinted;
});

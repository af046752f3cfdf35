// A big lake pans, so a new hint may lie out of sight.
import { onEveryRender } from "./page.js";

let shown = null;

onEveryRender(() => {
  const hinted = document.querySelector(".big button.hinted");
  if (hinted !== shown) hinted?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown = hinted;
});

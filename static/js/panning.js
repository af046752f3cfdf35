// A big lake pans, or is shown whole.
import { all, byId, mayMove, on, onEveryRender, withStorage } from "./page.js";

const TOWARDS = [[-1, 0], [1, 0], [0, -1], [0, 1]]; // the arrows, in order
const STRIDE = 0.6; // of what is in view
let shown = null;

// Setting up and firing each have their own choice, as they start from different ones.
const keyOf = (zoom) => `whole-lake:${zoom.form.id}`;

/** Shows which edges have more beyond them, and on the map which part is in view. */
function showWhere() {
  const box = document.querySelector(".lake-box.big.tappable");
  if (!box) return;
  const { scrollLeft: left, scrollTop: top, scrollWidth: width, scrollHeight: height } = box;
  const [right, bottom] = [width - left - box.clientWidth, height - top - box.clientHeight];
  all(".beyond i", box).forEach((edge, n) => edge.classList.toggle("more", [left, right, top, bottom][n] > 4));
  const shares = [top / height, right / width, bottom / height, left / width];
  document.querySelector(".minimap i")?.style.setProperty("inset", shares.map((share) => `${100 * share}%`).join(" "));
}

addEventListener("scroll", showWhere, { capture: true, passive: true });
addEventListener("resize", showWhere);

on("click", ".beyond i", (arrow) => {
  const box = arrow.closest(".lake-box");
  const [across, down] = TOWARDS[all(".beyond i", box).indexOf(arrow)];
  const behavior = mayMove() ? "smooth" : "instant";
  box.scrollBy({ left: across * STRIDE * box.clientWidth, top: down * STRIDE * box.clientHeight, behavior });
});

// The second half of a double tap on an arrow may find a square where the arrow was.
let wasOnAnArrow = false;
addEventListener("click", (event) => {
  const isOnAnArrow = event.target.matches(".beyond i");
  if (event.detail < 2 || isOnAnArrow) return (wasOnAnArrow = isOnAnArrow);
  if (!wasOnAnArrow) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

document.querySelector(".battle .big button.latest")?.scrollIntoView({ block: "center", inline: "center" });

on("change", "#zoom", (zoom) => {
  withStorage(() => localStorage.setItem(keyOf(zoom), zoom.checked));
  showWhere();
});

onEveryRender(() => {
  const zoom = byId("zoom");
  const chosen = zoom && withStorage(() => localStorage.getItem(keyOf(zoom)));
  if (chosen) zoom.checked = chosen === "true";

  // A new hint may lie out of sight.
  const hinted = document.querySelector(".big button.hinted");
  if (hinted !== shown) hinted?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown = hinted;
  requestAnimationFrame(showWhere);
});

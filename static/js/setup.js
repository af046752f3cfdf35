// Dragging a boat. This only previews the move: the server decides it, as it does for a tap.
import { all, byId, nameOf, on, positionOf, squareIn } from "./page.js";
import "./panning.js";
import { pathOf, towFrom, towedTo } from "./towing.js";
import "./wildlife.js";

let drag = null;
let dropped = null;

const squaresOf = (hull) => hull.dataset.boat.split(" ").map(positionOf);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

on("pointerdown", ".editor button.aboard", (square, event) => {
  if (event.button) return;
  const water = square.closest(".water");
  const hulls = all(".hull:not(.illegal)", water);
  const hull = hulls.find((each) => each.dataset.boat.split(" ").includes(square.value));
  const others = hulls.filter((each) => each !== hull).flatMap(squaresOf);
  const isBendy = byId("boats").dataset.shapes?.split(" ")[hulls.indexOf(hull)] === "bendy";
  const tow = isBendy ? towFrom(squaresOf(hull), positionOf(square.value)) : null;
  drag = { water, hull, others, tow, from: square, step: [0, 0], x: event.clientX, y: event.clientY };
});

addEventListener("pointermove", (event) => {
  if (!drag) return;
  const moving = drag.tow ? [positionOf(drag.from.value)] : squaresOf(drag.hull);
  const corner = positionOf(all("[data-square]", drag.water).at(-1).dataset.square);
  const step = [event.clientX - drag.x, event.clientY - drag.y].map((pixels, axis) => {
    const along = moving.map((cell) => cell[axis]);
    return clamp(Math.round(pixels / drag.from.offsetWidth), -Math.min(...along), corner[axis] - Math.max(...along));
  });
  if (`${step}` === `${drag.step}`) return;
  drag.step = step;
  const moved = moving.map(([x, y]) => [x + step[0], y + step[1]]);
  if (drag.tow) return showTow(moved[0]);
  drag.hull.setAttribute("transform", `translate(${step[0] * 40} ${step[1] * 40})`);
  drag.hull.classList.add("dragged");
  drag.hull.classList.toggle("illegal", moved.some(clashes));
});

function showTow(target) {
  drag.tow = towedTo(drag.tow, target);
  drag.hull.classList.add("towed");
  const { ownerSVGElement: picture, namespaceURI } = drag.hull;
  const line = picture.querySelector(".tow") ?? picture.appendChild(document.createElementNS(namespaceURI, "path"));
  line.setAttribute("class", drag.tow.some(clashes) ? "tow illegal" : "tow");
  line.setAttribute("d", pathOf(drag.tow));
}

function clashes([column, row]) {
  const gap = byId("boats").dataset.touching === "true" ? 0 : 1;
  const isIsland = squareIn(drag.water, nameOf(column, row)).matches(".island");
  return isIsland || drag.others.some(([x, y]) => Math.abs(x - column) <= gap && Math.abs(y - row) <= gap);
}

addEventListener("pointerup", () => {
  if (!drag?.step.some(Boolean)) return cancel();
  const { from, step, water, tow } = drag;
  const [column, row] = tow?.[0] ?? positionOf(from.value).map((start, axis) => start + step[axis]);
  drag = null;
  dropped = { dragged_from: from.value, bent_to: (tow ?? []).map((cell) => nameOf(...cell)).join("-") };
  from.form.requestSubmit(squareIn(water, nameOf(column, row)));
});

addEventListener("pointercancel", cancel);

function cancel() {
  if (drag) putBack(drag.hull);
  drag = null;
}

function putBack(hull) {
  hull.removeAttribute("transform");
  hull.classList.remove("dragged", "illegal", "towed");
  hull.ownerSVGElement?.querySelector(".tow")?.remove();
}

// A move that the server never confirmed is not in the form, so it must not stay on the lake.
document.addEventListener("htmx:finally:request", () => {
  for (const hull of all(".editor .hull:is(.dragged, .towed)")) if (hull !== drag?.hull) putBack(hull);
});

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  for (const field of Object.entries(dropped ?? {})) ctx.request.body.set(...field);
  dropped = null;
});

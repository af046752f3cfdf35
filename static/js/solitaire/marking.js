// From taps, drags and keys to changes of marks.
import { isPlain, letterOf } from "../keyboard.js";
import { on } from "../page.js";
import { BOAT, OPEN, WATER } from "./rules.js";

const NEXT = { [OPEN]: WATER, [WATER]: BOAT, [BOAT]: OPEN };
const CLICK_FOLLOWS_MS = 600;

/** `sheet` gives the `marks`, can `preview` changes, and can `change` them or `flood` a line. */
export function listenForMarks({ squares, numbers, puzzle }, sheet) {
  const { width, height } = puzzle;
  let drag = null;
  let liftedAt = -Infinity;

  on("pointerdown", ".solitaire .sq", (square, event) => {
    const first = squares.indexOf(square);
    if (drag || event.button === 1) return cancel(); // a second finger is a pinch
    const from = puzzle.given[first] ? OPEN : sheet.marks()[first];
    const to = event.button === 2 ? (from === BOAT ? OPEN : BOAT) : NEXT[from];
    drag = { first, from, to, box: square.getBoundingClientRect() };
    dragTo(0, 0);
  });

  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (drag) dragTo(Math.floor((clientX - drag.box.left) / drag.box.width), Math.floor((clientY - drag.box.top) / drag.box.height));
  });

  /** Along the row or the column, over the squares that were as the first one was. */
  function dragTo(across, down) {
    const [x, y] = [drag.first % width, Math.floor(drag.first / width)];
    const [line, start, steps] = Math.abs(across) >= Math.abs(down) ? [y, x, across] : [height + x, y, down];
    if (drag.reach === `${line} ${steps}`) return;
    drag.reach = `${line} ${steps}`;
    const passed = puzzle.lines[line].squares.slice(Math.max(0, start + Math.min(steps, 0)), start + Math.max(steps, 0) + 1);
    const alike = passed.filter((square) => !puzzle.given[square] && sheet.marks()[square] === drag.from);
    drag.changes = Object.fromEntries(alike.map((square) => [square, drag.to]));
    sheet.preview(drag.changes);
  }

  addEventListener("pointerup", ({ timeStamp }) => {
    if (!drag) return;
    const { changes } = drag;
    [drag, liftedAt] = [null, timeStamp];
    sheet.change(changes);
  });

  function cancel() {
    drag = null;
    sheet.preview({});
  }

  addEventListener("pointercancel", () => drag && cancel());
  on("contextmenu", ".solitaire .sq", (square, event) => event.preventDefault());

  // A key or a screen reader clicks with no pointer.
  on("click", ".solitaire .sq", (square, event) => {
    event.preventDefault();
    const index = squares.indexOf(square);
    const isPointers = event.detail > 0 && event.timeStamp - liftedAt < CLICK_FOLLOWS_MS;
    if (!isPointers && !puzzle.given[index]) sheet.change({ [index]: NEXT[sheet.marks()[index]] });
  });

  for (const number of numbers) number.tabIndex = -1; // R and C stand for them
  on("click", ".solitaire [name=line]", (number, event) => {
    event.preventDefault();
    sheet.flood(Number(number.value));
  });

  on("keydown", ".solitaire .sq", (square, event) => {
    const index = squares.indexOf(square);
    const line = { r: Math.floor(index / width), c: height + (index % width) }[letterOf(event)];
    if (line !== undefined && isPlain(event)) sheet.flood(line);
  });
}

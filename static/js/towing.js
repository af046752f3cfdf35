// A bendy boat follows the end that is dragged. A tow lists its cells from that end, each joined to an earlier one.

const distance = (one, other) => Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]);
const beside = (cells, cell) => cells.filter((other) => distance(cell, other) === 1);

function inOrderFrom(cells, head) {
  const found = [head];
  for (const cell of found) found.push(...beside(cells, cell).filter((near) => !found.some((each) => !distance(each, near))));
  return found;
}

/** Null unless the boat is held by an end. */
export const towFrom = (cells, held) => (beside(cells, held).length === 1 ? inOrderFrom(cells, held) : null);

/** The head steps towards the target through open water, and the last cell is left behind each time. */
export function towedTo(tow, target) {
  const [x, y] = tow[0];
  const steps = [[x + Math.sign(target[0] - x), y], [x, y + Math.sign(target[1] - y)]];
  const next = steps.find((step) => tow.every((cell) => distance(cell, step)));
  return next ? towedTo([next, ...tow.slice(0, -1)], target) : tow;
}

const centre = (cell) => cell.map((along) => along * 40 + 20);

export const pathOf = (tow) => tow.flatMap((cell) => beside(tow, cell).map((near) => `M${centre(cell)}L${centre(near)}`)).join("");

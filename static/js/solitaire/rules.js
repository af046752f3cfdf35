// What can be seen in a puzzle's marks. app/coach/solitaire/faults.py and the page's drawing.py do the same.
// Marks are a letter for each square, in reading order.
export const [OPEN, WATER, BOAT] = ".wb";

const range = (length) => [...Array(length).keys()];

export class Puzzle {
  /** `lines` are the rows' numbers and then the columns'. `given` has a piece for some squares. */
  constructor(width, numbers, fleet, given) {
    const height = numbers.length - width;
    const rows = range(height).map((y) => range(width).map((x) => y * width + x));
    const columns = range(width).map((x) => range(height).map((y) => y * width + x));
    Object.assign(this, { width, height, fleet, given });
    this.lines = [...rows, ...columns].map((squares, index) => ({ squares, number: numbers[index] }));
  }

  /** The squares that these steps lead to, without leaving the lake. */
  near(square, ...steps) {
    const [x, y] = [square % this.width, Math.floor(square / this.width)];
    const inside = steps.filter(([dx, dy]) => x + dx >= 0 && x + dx < this.width && y + dy >= 0 && y + dy < this.height);
    return inside.map(([dx, dy]) => square + dy * this.width + dx);
  }

  across = (square) => this.near(square, [-1, 0], [1, 0]);
  down = (square) => this.near(square, [0, -1], [0, 1]);
  sides = (square) => [...this.across(square), ...this.down(square)];

  /** The neighbour that a given end goes on through. */
  onward(square) {
    const step = { left: [1, 0], right: [-1, 0], top: [0, 1], bottom: [0, -1] }[this.given[square]];
    return step && this.near(square, step)[0];
  }

  /** Boat squares that join by their sides, each with the open squares through which it could grow. */
  runs(marks) {
    const left = new Set(range(marks.length).filter((square) => marks[square] === BOAT));
    const runs = [];
    for (const first of left) {
      const squares = [first];
      left.delete(first);
      for (const square of squares) squares.push(...this.sides(square).filter((side) => left.delete(side)));
      squares.sort((one, other) => one - other);
      const isDown = squares.some((square) => squares.includes(square + this.width));
      const isLine = !isDown || squares.every((square) => square % this.width === first % this.width);
      const beside = squares.flatMap(squares.length === 1 ? this.sides : isDown ? this.down : this.across);
      runs.push({ squares, isDown, isLine, waysOn: beside.filter((square) => marks[square] === OPEN) });
    }
    return runs;
  }

  /** With the water that the given ends and whole boats imply. */
  withImpliedWater(marks) {
    const implied = [...marks];
    for (const [square, piece] of this.given.entries()) {
      if (!piece || piece === "water" || piece === "middle") continue;
      for (const side of this.sides(square)) if (side !== this.onward(square) && marks[side] === OPEN) implied[side] = WATER;
    }
    return implied;
  }

  fits(marks, square) {
    const has = (squares, mark) => squares.some((each) => marks[each] === mark);
    if (this.given[square] === "middle") {
      const canLie = (along, beside) => along.length === 2 && !has(along, WATER) && !has(beside, BOAT);
      return canLie(this.across(square), this.down(square)) || canLie(this.down(square), this.across(square));
    }
    const onward = this.onward(square);
    const canGoOn = this.given[square] === "single" || (onward !== undefined && marks[onward] !== WATER);
    return canGoOn && !has(this.sides(square).filter((side) => side !== onward), BOAT);
  }

  /** Each has a code, its squares, and the line, square or length that its sentence names. */
  faults(marks) {
    const faults = [];
    for (const [line, { squares, number }] of this.lines.entries()) {
      if (count(marks, squares, BOAT) > number) faults.push({ code: "line_over", squares, line });
      else if (squares.length - count(marks, squares, WATER) < number) faults.push({ code: "line_short", squares, line });
    }
    const corners = (square) => this.near(square, [-1, -1], [1, -1], [-1, 1], [1, 1]);
    const touching = range(marks.length).filter((square) => marks[square] === BOAT && count(marks, corners(square), BOAT));
    if (touching.length) faults.push({ code: "corners_touch", squares: touching });
    for (const [square, piece] of this.given.entries()) {
      if (piece && piece !== "water" && !this.fits(marks, square)) faults.push({ code: "piece_broken", squares: [square] });
    }
    return touching.length ? faults : [...faults, ...this.beyondTheFleet(marks)];
  }

  beyondTheFleet(marks) {
    const [runs, longest] = [this.runs(marks), Math.max(...this.fleet)];
    const faults = runs.filter(({ squares }) => squares.length > longest).map(({ squares }) => ({ code: "run_too_long", squares }));
    for (let length = longest; length; length--) {
      const found = runs.filter(({ squares, waysOn }) => squares.length === length && !waysOn.length);
      const isTooMany = found.length > this.fleet.filter((own) => own === length).length;
      if (isTooMany) faults.push({ code: "too_many_of_a_length", squares: found.flatMap((run) => run.squares), length });
    }
    return faults;
  }

  /** A puzzle has one answer, so marks that keep every rule once the rest is water are that answer. */
  isSolvedBy(marks) {
    return !this.faults(marks.map((mark) => (mark === BOAT ? BOAT : WATER))).length;
  }
}

export const count = (marks, squares, mark) => squares.filter((square) => marks[square] === mark).length;

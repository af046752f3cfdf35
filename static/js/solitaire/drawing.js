// Brings the page into line with the marks, just as the server would draw them.
import { words } from "../battle/words.js";
import { all } from "../page.js";
import { BOAT, OPEN, Puzzle, WATER, count } from "./rules.js";

const SVG = "http://www.w3.org/2000/svg";

export class Drawing {
  constructor(form) {
    this.squares = all(".sq", form);
    this.numbers = all("[data-number]", form);
    this.boats = all("[data-length]", form);
    this.hulls = form.querySelector(".hulls");
    this.names = this.squares.map((square) => square.getAttribute("aria-label").split(/[,،，]/)[0]);
    const given = this.squares.map((square) => square.dataset.given);
    const numbers = this.numbers.map((number) => Number(number.dataset.number));
    const fleet = this.boats.map((boat) => Number(boat.dataset.length));
    this.puzzle = new Puzzle(all(".columns [data-number]", form).length, numbers, fleet, given);
  }

  /** Gives the sentence for the first broken rule, if there is one. */
  draw(marks, bookmark) {
    const faults = this.puzzle.faults(marks);
    const runs = this.puzzle.runs(this.puzzle.withImpliedWater(marks));
    const hulls = this.drawFleet(runs);
    const pieces = this.piecesOf(marks, runs);
    const [aboard, broken] = [hulls, faults].map((each) => new Set(each.flatMap(({ squares }) => squares)));
    this.squares.forEach((square, index) => {
      square.classList.toggle("aboard", aboard.has(index));
      square.classList.toggle("broken", broken.has(index));
      square.classList.toggle("trial", Boolean(bookmark) && bookmark[index] !== marks[index]);
      setAttribute(square, "data-piece", pieces[index]);
      if (!square.dataset.given) setAttribute(square, "aria-label", this.names[index] + (marks[index] === OPEN ? "" : `, ${words(marks[index])}`));
    });
    this.drawNumbers(marks);
    return faults.length ? this.inWords(faults[0]) : "";
  }

  inWords({ code, squares, line, length }) {
    return words(code, length ?? this.numbers[line]?.dataset.name ?? this.names[squares[0]]);
  }

  drawNumbers(marks) {
    this.puzzle.lines.forEach(({ squares, number }, line) => {
      const [button, marked] = [this.numbers[line], count(marks, squares, BOAT)];
      setAttribute(button, "class", marked === number ? "met" : marked > number ? "over" : "");
      setAttribute(button, "aria-label", words("count", button.dataset.name, marked, number));
    });
  }

  /** Ticks off the boats that are found, draws each as a hull, and gives them. */
  drawFleet(runs) {
    const left = [...this.boats];
    const found = runs.flatMap((run) => {
      const index = left.findIndex((boat) => Number(boat.dataset.length) === run.squares.length);
      return run.isLine && !run.waysOn.length && index >= 0 ? [{ ...run, listed: left.splice(index, 1)[0] }] : [];
    });
    for (const boat of this.boats) boat.classList.toggle("found", !left.includes(boat));
    this.hulls.replaceChildren(...found.map((run) => this.hullOf(run)));
    return found;
  }

  hullOf({ squares, isDown, listed }) {
    const [hull, { width }] = [document.createElementNS(SVG, "g"), this.puzzle];
    const [x, y] = [squares[0] % width, Math.floor(squares[0] / width)];
    hull.setAttribute("transform", `translate(${(x + isDown) * 40} ${y * 40}) rotate(${isDown * 90})`);
    hull.dataset.boat = squares.map((square) => this.squares[square].value).join(" ");
    hull.append(listed.querySelector(".timbers").cloneNode(true));
    return hull;
  }

  piecesOf(marks, runs) {
    const pieces = marks.map((mark) => (mark === WATER ? "water" : ""));
    for (const { squares, isDown, isLine, waysOn } of runs) {
      const [first, last] = [squares[0], squares.at(-1)];
      const [way, start, end] = isDown ? ["down", "top", "bottom"] : ["across", "left", "right"];
      for (const square of squares) pieces[square] = first === last || !isLine ? "some" : way;
      if (first === last && !waysOn.length) pieces[first] = "single";
      if (first === last || !isLine) continue;
      if (!waysOn.some((square) => square < first)) pieces[first] = start;
      if (!waysOn.some((square) => square > last)) pieces[last] = end;
    }
    const keepsItsShape = (given, piece) => given && (given !== "middle" || !["across", "down"].includes(piece));
    return pieces.map((piece, square) => (keepsItsShape(this.puzzle.given[square], piece) ? this.puzzle.given[square] : piece));
  }
}

/** Only where it differs, which spares the browser work and a screen reader chatter. */
function setAttribute(element, name, value) {
  if (!value) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

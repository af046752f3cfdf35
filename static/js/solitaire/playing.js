// A puzzle is marked here at once, and saved afterwards. Hints and checks come with the answer to a save.
import { words } from "../battle/words.js";
import { letterOf } from "../keyboard.js";
import { all, byId, draw, on, speak, withStorage } from "../page.js";
import { Drawing } from "./drawing.js";
import { forgetCopy, keepSaved } from "./keeping.js";
import { listenForMarks } from "./marking.js";
import { queue, send, unsent } from "./outbox.js";
import { BOAT, OPEN, WATER, count } from "./rules.js";
import { atLeast, runTimer, seconds, startTimer } from "./timer.js";

const SAVE_AFTER_MS = 300;
const SECOND_TAP_MS = 1500;
const RETRY_MS = 3000;
const MOST_UNDONE = 500;

let form, path, drawing;
let marks = [];
let bookmark = "";
let steps = { undo: [], redo: [] }; // each step is the changes that take it back
let remark = null; // the element with Hop's hint, check or lesson. A lesson is the one that is not `data-asked`
let isOffline = false;
let saving = Promise.resolve();
let saveTimer = null;
let patience = null; // a timer. New water may be half way to a boat, so Hop waits before he objects

export function play(element) {
  [form, path, drawing] = [element, element.getAttribute("action"), new Drawing(element)];
  steps = withStorage(() => JSON.parse(sessionStorage.getItem(path))) ?? steps;
  const bubble = byId("bubble");
  if ("pointing" in bubble.dataset && !unsent(path)) remark = bubble.cloneNode(true);
  adopt(form.dataset);
  startTimer(path);
  listenForMarks(drawing, { marks: () => marks, preview: (changes) => drawing.draw(changed(changes), bookmark), change, flood });
  listenForButtons();
  addEventListener("online", () => save());
  document.addEventListener("visibilitychange", () => save()); // the time, and then another device's marks
  if (unsent(path) || drawing.puzzle.isSolvedBy(marks)) save(); // by its given squares, or by a merge
}

const changed = (changes) => marks.map((mark, square) => changes[square] ?? mark);

/** Take the server's state, under whatever it has yet to hear. */
function adopt(saved, line = "") {
  const waiting = unsent(path);
  keepSaved(saved);
  marks = [...saved.marks];
  marks = changed(waiting?.changes ?? {});
  bookmark = (waiting?.bookmark ?? saved.bookmark).replace("-", "");
  atLeast(Math.max(Number(saved.seconds), waiting?.seconds ?? 0));
  render(line);
}

function render(line = "") {
  const [broken, isSolved] = [drawing.draw(marks, bookmark), drawing.puzzle.isSolvedBy(marks)];
  const fault = patience ? "" : broken;
  runTimer(!isSolved);
  byId("bookmark").hidden = Boolean(bookmark);
  byId("back").hidden = !bookmark;
  for (const way of ["undo", "redo"]) byId(way).setAttribute("aria-disabled", !steps[way].length);
  if (!remark) byId("pointer").replaceChildren();
  if (isSolved) tell("pleased", words(isOffline ? "solved_offline" : "solved"));
  else if (line) tell("happy", line);
  else if (remark && (!fault || "asked" in remark.dataset)) tell(remark.dataset.mood, ...remark.cloneNode(true).childNodes);
  else tell(fault ? "thinking" : "happy", fault || words("how"));
}

function tell(mood, ...parts) {
  const bubble = byId("bubble");
  bubble.dataset.mood = mood;
  if (bubble.textContent !== parts.map((part) => part.textContent ?? part).join("")) bubble.replaceChildren(...parts);
}

/** `onto` is the list that gets the step which takes this back. */
function change(wanted, onto = "undo", keepsRedo = false) {
  const differing = Object.entries(wanted).filter(([square, mark]) => marks[square] !== mark && !drawing.puzzle.given[square]);
  if (differing.length) {
    steps[onto] = [...steps[onto], Object.fromEntries(differing.map(([square]) => [square, marks[square]]))].slice(-MOST_UNDONE);
    if (!keepsRedo) steps.redo = [];
    marks = changed(Object.fromEntries(differing));
    bePatient(!keepsRedo && differing.length === 1 && differing[0][1] === WATER && drawing.puzzle.faults(marks).length);
    followHint(differing.map(([square]) => square));
    remember({ changes: Object.fromEntries(differing) });
  }
  withStorage(() => sessionStorage.setItem(path, JSON.stringify(steps)));
  render();
}

function bePatient(isNeeded) {
  clearTimeout(patience);
  patience = isNeeded ? setTimeout(() => (bePatient(false), form.isConnected && render()), SECOND_TAP_MS) : null;
}

/** A hint stays for as long as the player is making its marks. */
function followHint(squares) {
  const ghosts = all("#pointer [data-on]:not(:has(text))");
  const isMade = (ghost) => marks[ghost.dataset.on] === (ghost.matches(".ghost-boat") ? BOAT : WATER);
  for (const ghost of ghosts) ghost.classList.toggle("made", isMade(ghost));
  const isFollowed = squares.every((square) => ghosts.some((ghost) => ghost.dataset.on === square));
  const isLesson = remark && !("asked" in remark.dataset); // which the next answer replaces
  if (!isLesson && (!isFollowed || ghosts.every(isMade))) remark = null;
}

function flood(line) {
  const { squares, number } = drawing.puzzle.lines[line];
  const isFinished = count(marks, squares, BOAT) === number;
  const label = drawing.numbers[line].getAttribute("aria-label");
  if (!isFinished) return render(label);
  change(Object.fromEntries(squares.filter((square) => marks[square] === OPEN).map((square) => [square, WATER])));
  speak(label);
}

function setBookmark(text) {
  const hadFocus = document.activeElement.matches("#bookmark, #back");
  bookmark = text;
  remember({ bookmark: text || "-" });
  render(text && words("bookmarked"));
  if (hadFocus) byId(text ? "back" : "bookmark").focus();
}

const BUTTONS = {
  undo: () => change(steps.undo.pop() ?? {}, "redo", true),
  redo: () => change(steps.redo.pop() ?? {}, "undo", true),
  bookmark: () => setBookmark(marks.join("")),
  back() {
    change({ ...bookmark });
    setBookmark("");
  },
  clear: () => change({ ...OPEN.repeat(marks.length) }),
};

function listenForButtons() {
  on("click", ".solitaire [name=do]", (button, event) => {
    event.preventDefault();
    // The second half of a double tap on Bookmark would land on Go back.
    if (event.detail > 1 && button.matches("#bookmark, #back")) return;
    all(":popover-open").forEach((dialog) => dialog.matches(":popover-open") && dialog.hidePopover());
    (BUTTONS[button.value] ?? (() => save(button.value)))();
  });
  on("keydown", "body", (body, event) => {
    const way = (event.ctrlKey || event.metaKey) && { z: event.shiftKey ? "redo" : "undo", y: "redo" }[letterOf(event)];
    if (!way || !form.isConnected) return;
    event.preventDefault();
    BUTTONS[way]();
  });
}

function remember(news) {
  queue(path, { ...news, seconds: seconds() });
  saveIn(drawing.puzzle.isSolvedBy(marks) ? 0 : SAVE_AFTER_MS);
}

function saveIn(ms) {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, ms);
}

/** Saves go one at a time. `action` is a button that only the server can answer. */
function save(action = "") {
  clearTimeout(saveTimer);
  saving = saving.then(async () => {
    if (!form.isConnected) return;
    const text = await send(path, { do: action, seconds: seconds() });
    isOffline = text === null;
    if (isOffline && unsent(path)) saveIn(RETRY_MS);
    if (isOffline) render(action && words("offline"));
    else await take(text);
  });
}

async function take(text) {
  const answer = new DOMParser().parseFromString(text, "text/html");
  const saved = answer.getElementById("saved");
  if (!saved) {
    forgetCopy(path);
    await draw(text); // the result
    return document.querySelector("#stage h2")?.focus();
  }
  const news = answer.getElementById("remark");
  const isAboutTheseMarks = saved.dataset.marks === marks.join("") || !unsent(path);
  const isFollowing = remark && "asked" in remark.dataset && !(news && "asked" in news.dataset) && saved.dataset.marks === marks.join("");
  if (isAboutTheseMarks && !isFollowing) {
    remark = news;
    for (const id of ["pointer", "step-list"]) byId(id).replaceChildren(...answer.getElementById(id).childNodes);
  }
  const line = byId("bubble").textContent === words("bookmarked") && !news ? words("bookmarked") : "";
  adopt(saved.dataset, line);
}

// A puzzle's undo steps and time are kept with the tab, and must not pass to the next sailor.
import { on, withStorage } from "./page.js";

on("submit", ".sailors", () => withStorage(() => sessionStorage.clear()));

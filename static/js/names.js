// A typed name outlives Back and a reload. It stays with the tab's history entry, out of the address.
import { all, on, withStorage } from "./page.js";

const NAMES = "input[name=name], input[name=other_name]";

on("input", NAMES, () => history.replaceState({ names: Object.fromEntries(all(NAMES).map((field) => [field.name, field.value])) }, ""));

// A form that could not be sent comes back as a new entry, to which the offline page gives this state.
on("submit", "form", () => withStorage(() => (sessionStorage.lastForm = JSON.stringify({ [location.href]: history.state }))));

for (const field of all(NAMES)) field.value = history.state?.names?.[field.name] ?? field.value;

// What a player has chosen outlives Back and a reload: the form's page fills it in from the address.
import { on } from "./page.js";

const NEVER_IN_THE_ADDRESS = ["name", "other_name", "boats", "grip", "request_id"]; // see names.js

on("input", "form[data-kept]", (form) => {
  const fields = new URLSearchParams(new FormData(form));
  for (const name of NEVER_IN_THE_ADDRESS) fields.delete(name);
  history.replaceState(history.state, "", `${fields}` ? `?${fields}` : location.pathname);
});

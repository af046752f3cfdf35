// What a player has typed or chosen outlives Back and a reload.
import { on } from "./page.js";

// Such a form's page fills it in from the address.
on("input", "form[data-kept]", (form) => {
  const fields = new URLSearchParams(new FormData(form));
  fields.delete("request_id");
  history.replaceState(null, "", `?${fields}`);
});

// Reminding a friend, and sending them a face.
import { on } from "./page.js";
import { copy, share } from "./sharing.js";

const COPIED_MS = 4000;

on("click", "[data-remind]", async (button) => {
  const label = (button.dataset.label ??= button.textContent);
  const { remind: url, text } = button.dataset;
  if (await share({ text, url })) return;
  if (button.nextElementSibling?.matches("input")) button.nextElementSibling.remove();
  const field = Object.assign(document.createElement("input"), { value: `${text} ${url}`, readOnly: true, ariaLabel: label });
  button.after(field);
  if (!(await copy(field, button))) return; // it stays, to be copied by hand
  field.remove();
  setTimeout(() => (button.textContent = label), COPIED_MS); // it is wanted again next turn
  button.focus();
});

on("click", ".faces button", (button) => button.closest("[popover]")?.hidePopover());

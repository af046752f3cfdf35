// Reminding a friend, and sending them a face.
import { on } from "./page.js";
import { copy } from "./sharing.js";

on("click", "[data-remind]", (button) => {
  const { remind: url, text } = button.dataset;
  if (navigator.share) return navigator.share({ text, url }).catch(() => {});
  const field = Object.assign(document.createElement("input"), { value: `${text} ${url}`, className: "unseen" });
  button.after(field);
  copy(field, button).then(() => {
    field.remove();
    button.focus();
  });
});

on("click", ".faces button", (button) => button.closest("[popover]")?.hidePopover());

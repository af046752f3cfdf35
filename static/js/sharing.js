// Copying, sharing and printing.
import { byId, on, speak } from "./page.js";

document.documentElement.classList.toggle("can-share", "share" in navigator);

export async function copy(field, button) {
  field.select();
  // The clipboard API exists only over HTTPS, and home networks use plain HTTP.
  const copied = navigator.clipboard
    ? await navigator.clipboard.writeText(field.value).then(() => true, () => false)
    : document.execCommand("copy");
  if (copied) button.textContent = button.dataset.copied;
  speak(copied ? button.dataset.copied : button.dataset.selected);
}

on("click", "[data-copy]", (button) => copy(byId(button.dataset.copy), button));

on("click", "[data-share]", (button) => {
  const { type, value } = byId(button.dataset.share);
  const shared = type === "textarea" ? { text: value } : { title: document.querySelector("h1").textContent, url: value };
  navigator.share(shared).catch(() => {});
});

on("click", "[data-print]", () => print());

// Copying, sharing and printing.
import { byId, on, speak } from "./page.js";

document.documentElement.classList.toggle("can-share", "share" in navigator);

on("click", "[data-copy]", async (button) => {
  const field = byId(button.dataset.copy);
  field.select();
  // The clipboard API exists only over HTTPS, and home networks use plain HTTP.
  const copied = navigator.clipboard
    ? await navigator.clipboard.writeText(field.value).then(() => true, () => false)
    : document.execCommand("copy");
  if (copied) button.textContent = "Copied";
  speak(copied ? "Link copied" : "The link is selected, ready to copy");
});

on("click", "[data-share]", (button) => {
  navigator.share({ title: "Sea Battle", url: byId(button.dataset.share).value }).catch(() => {});
});

on("click", "[data-print]", () => print());

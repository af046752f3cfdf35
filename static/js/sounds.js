// Short sounds, made on the spot. The server names them on Hop's bubble.
import { all, byId, on, onEveryRender, shownVersion, withStorage } from "./page.js";

// Each note: wave, pitch from, pitch to, start and length in seconds.
const SOUNDS = {
  miss: [["sine", 520, 170, 0, 0.13]],
  hit: [["triangle", 190, 60, 0, 0.2], ["square", 110, 50, 0, 0.07]],
  sunk: [["triangle", 190, 50, 0, 0.25], ["sine", 300, 520, 0.14, 0.08], ["sine", 240, 440, 0.24, 0.08]],
  won: [523, 659, 784, 1047].map((pitch, n) => ["triangle", pitch, pitch, n * 0.11, 0.22]),
  lost: [392, 330, 262].map((pitch, n) => ["triangle", pitch, pitch, n * 0.16, 0.26]),
};
const GAP_SECONDS = 0.22; // in step with the shots landing

let audio = null;
let version = shownVersion();

function play(name, delay) {
  audio ??= new AudioContext();
  audio.resume();
  for (const [type, from, to, start, length] of SOUNDS[name] ?? []) {
    const at = audio.currentTime + delay + start;
    const tone = new OscillatorNode(audio, { type });
    const volume = new GainNode(audio);
    tone.frequency.setValueAtTime(from, at).exponentialRampToValueAtTime(to, at + length);
    volume.gain.setValueAtTime(0.16, at).exponentialRampToValueAtTime(0.001, at + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length);
  }
}

const isOn = () => byId("sound").getAttribute("aria-pressed") === "true";

byId("sound").setAttribute("aria-pressed", withStorage(() => localStorage.sound) !== "off");

on("click", "#sound", (button) => {
  button.setAttribute("aria-pressed", !isOn());
  withStorage(() => (localStorage.sound = isOn() ? "on" : "off"));
  if (isOn()) play("miss", 0);
});

onEveryRender(() => {
  if (shownVersion() > version && isOn()) {
    const names = all("[data-sounds]").flatMap((bubble) => bubble.dataset.sounds.split(" "));
    names.forEach((name, n) => play(name, n * GAP_SECONDS));
  }
  version = shownVersion();
});

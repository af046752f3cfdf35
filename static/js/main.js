// The game works without any of this. Each module makes one part of it quicker or kinder.
import "./requests.js";
import "./keyboard.js";
import "./arranging.js";
import "./panning.js";
import "./salvo.js";
import "./live.js";
import "./sounds.js";
import "./sharing.js";

document.documentElement.classList.add("js");

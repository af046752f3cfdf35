import "./voice.js";

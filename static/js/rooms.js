// A room's pages follow the room by themselves.
import "./live.js";

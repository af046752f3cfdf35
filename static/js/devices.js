// Adding a device: each screen moves on when the other device has answered.
import "./live.js";

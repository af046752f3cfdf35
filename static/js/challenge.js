// A challenge's pages.
import { byId, onEveryRender } from "./page.js";
import "./keeping.js";
import "./sharing.js";

// The boats are kept in the address, as typed fields are, so that a reload does not shuffle them.
onEveryRender(() => byId("setup")?.dispatchEvent(new Event("input", { bubbles: true })));

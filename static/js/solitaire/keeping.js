// The copy of an open puzzle that a reload shows with no signal. What is unsent is in the outbox.
const loaded = document.readyState === "complete" || new Promise((resume) => addEventListener("load", resume));
const keeper = Promise.resolve(loaded).then(() => import("../offline/keeping.js")).catch(() => null);

// These would be out of date, or need the server.
const LEFT_OUT = "#awaited, #awaited + script, #alerts, #pointer > *, #step-list > *";

/** Keep the puzzle as the server has it. */
export async function keepSaved({ marks, bookmark, seconds }) {
  (await keeper)?.keepPuzzle((page) => {
    const form = page.getElementById("solitaire");
    if (form?.getAttribute("action") !== document.getElementById("solitaire")?.getAttribute("action")) return false;
    Object.assign(form.dataset, { marks, bookmark, seconds });
    delete form.dataset.utcDay;
    delete page.getElementById("bubble").dataset.pointing;
    for (const part of page.querySelectorAll(LEFT_OUT)) part.remove();
    return true;
  });
}

export const forgetCopy = async (path) => (await keeper)?.forgetPuzzle(path);

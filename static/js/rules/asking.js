// Asking the server about the form as it stands, once the typing pauses.

const PAUSE_MS = 200;

/** Gives a function that drops the question before, and asks about a form if it is given one. */
export function asker(path, onAnswer) {
  let timer = null;
  let asking = null;

  async function ask(form) {
    asking = new AbortController();
    const fields = new URLSearchParams(new FormData(form));
    fields.delete("name"); // which no address may hold
    const address = `${path}?${fields}`;
    await onAnswer(await fetch(address, { headers: { "HX-Request": "true" }, signal: asking.signal }), form);
  }

  return (form) => {
    clearTimeout(timer);
    asking?.abort();
    if (form) timer = setTimeout(() => ask(form).catch(() => {}), PAUSE_MS); // offline, the page stays as it is
  };
}

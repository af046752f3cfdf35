// Loads a page in an unseen frame, and gives the faults that each of `looks` finds: a language, a check
// and sizes. Resizing a frame only lays it out, where resizing the window would also paint it. A further
// language replaces the page's markup, which spares loading its scripts and styles again.
async ({ address, looks }) => {
  const frame = Object.assign(document.createElement("iframe"), { src: address });
  const speak = (tag) => (document.cookie = `sea_battle_language=${tag}; path=/`);

  function resize({ width, height, text = "" }) {
    frame.style = `position: fixed; visibility: hidden; border: 0; width: ${width}px; height: ${height}px`;
    frame.contentDocument.documentElement.style.fontSize = text;
    return frame.offsetWidth + frame.contentDocument.documentElement.offsetWidth; // which lays both out
  }

  async function load() {
    const isReady = (page) => page.URL !== "about:blank" && page.readyState === "complete" && !page.querySelector("#stage:not([data-live]) [data-stream]");
    const deadline = performance.now() + 30000;
    document.body.append(frame);
    while (!isReady(frame.contentDocument)) {
      if (performance.now() > deadline) throw new Error(`${address} did not load.`);
      await new Promise((resume) => setTimeout(resume, 10));
    }
  }

  async function translate() {
    const markup = await (await fetch(frame.contentWindow.location.href)).text();
    const [page, fresh] = [frame.contentDocument, new DOMParser().parseFromString(markup, "text/html")];
    Object.assign(fresh.querySelector("main").dataset, page.querySelector("main").dataset);
    Object.assign(page.documentElement, { lang: fresh.documentElement.lang, dir: fresh.documentElement.dir });
    page.body.innerHTML = fresh.body.innerHTML;
    page.dispatchEvent(new Event("drawn"));
  }

  const faults = [];
  for (const { tag, check, sizes } of looks) {
    speak(tag);
    await (frame.isConnected ? translate() : load());
    resize(sizes[0]);
    await frame.contentDocument.fonts.ready;
    const faultsNow = frame.contentWindow.eval(check);
    for (const size of sizes) {
      resize(size);
      faults.push(...faultsNow().map((fault) => `${address} ${tag} ${size.width}x${size.height}: ${fault}`));
    }
  }
  frame.remove(); // a live page would follow the tour's next step
  return faults;
}

// Loads a page in an unseen frame, and gives its layout's faults at each size. Resizing a frame only
// lays it out, where resizing the window would also paint it, at several times the cost.
async ({ address, check, sizes }) => {
  const frame = Object.assign(document.createElement("iframe"), { src: address });
  const resize = ({ width, height }) => {
    frame.style = `position: fixed; visibility: hidden; border: 0; width: ${width}px; height: ${height}px`;
    return frame.offsetWidth && frame.contentDocument.documentElement.offsetWidth;
  };
  resize(sizes[0]);
  document.body.append(frame);
  const isReady = (page) => page.URL !== "about:blank" && page.readyState === "complete" && !page.querySelector("#stage:not([data-live]) [data-stream]");
  const deadline = performance.now() + 30000;
  while (!isReady(frame.contentDocument)) {
    if (performance.now() > deadline) throw new Error(`${address} did not load.`);
    await new Promise((resume) => setTimeout(resume, 10));
  }
  resize(sizes[0]);
  await frame.contentDocument.fonts.ready;
  const faultsNow = frame.contentWindow.eval(check);
  const faults = sizes.flatMap((size) => {
    frame.contentDocument.documentElement.style.fontSize = size.text ?? "";
    resize(size);
    return faultsNow().map((fault) => `${size.width}x${size.height}: ${fault}`);
  });
  frame.remove(); // a live page would follow the tour's next step
  return faults;
}

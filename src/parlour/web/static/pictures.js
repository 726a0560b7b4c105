// Adds drag, Ctrl-wheel and pinch to the pictures, which scroll and zoom without it.
const MOST_ZOOM = 4;

function enhance(figure) {
  const pane = figure.querySelector(".pane");
  const sheet = figure.querySelector(".sheet");
  const image = figure.querySelector("img");
  const radios = [...figure.querySelectorAll(".zoom input")];
  const middle = () => {
    const box = pane.getBoundingClientRect();
    return { x: box.left + pane.clientWidth / 2, y: box.top + pane.clientHeight / 2 };
  };
  // A spot is a place on the picture, as shares of its width and height.
  const spotAt = ({ x, y }) => {
    const box = image.getBoundingClientRect();
    return { x: (x - box.left) / box.width, y: (y - box.top) / box.height };
  };
  const bring = (spot, { x, y }) => {
    const box = image.getBoundingClientRect();
    pane.scrollBy(box.left + spot.x * box.width - x, box.top + spot.y * box.height - y);
  };
  const open = () => {
    const origin = figure.querySelector(".origin")?.dataset;
    if (!origin) return pane.scrollTo(0, 0);
    bring({ x: parseFloat(origin.left) / 100, y: parseFloat(origin.top) / 100 }, middle());
  };

  // A gesture sets any width, so no radio button is then chosen.
  function zoom(factor, point) {
    const spot = spotAt(point);
    const { width, height } = image.getBoundingClientRect();
    const least = Math.min(image.naturalWidth, pane.clientWidth, (0.75 * innerHeight * width) / height);
    const wanted = Math.max(least, Math.min(width * factor, MOST_ZOOM * image.naturalWidth));
    for (const radio of radios) radio.checked = false;
    figure.classList.add("free");
    sheet.style.width = `${wanted}px`;
    bring(spot, point);
  }

  let centre;
  const remember = () => { centre = spotAt(middle()); };
  pane.addEventListener("scroll", remember);
  figure.addEventListener("change", ({ target }) => {
    figure.classList.remove("free");
    sheet.style.width = "";
    if (target.value === "1") open();
    else bring(centre, middle());
    remember();
  });
  figure.querySelector('[value="1"]').addEventListener("click", open);

  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
    zoom(Math.exp(-Math.max(-25, Math.min(25, pixels)) / 100), { x: event.clientX, y: event.clientY });
  }, { passive: false });

  // A finger pans as it always does. The sheet takes the mouse, so that the scroll bars still work.
  let grip;
  sheet.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch" || event.button) return;
    grip = spotAt(event);
    sheet.setPointerCapture(event.pointerId);
  });
  sheet.addEventListener("pointermove", (event) => grip && bring(grip, event));
  sheet.addEventListener("lostpointercapture", () => { grip = undefined; });

  let span;
  const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  pane.addEventListener("touchstart", ({ touches }) => { span = touches.length === 2 && spread(touches); });
  pane.addEventListener("touchmove", (event) => {
    if (!span || event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    zoom(spread(event.touches) / span, { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });
    span = spread(event.touches);
  }, { passive: false });

  const watcher = new ResizeObserver(() => {
    figure.classList.toggle("pans", pane.scrollWidth > pane.clientWidth || pane.scrollHeight > pane.clientHeight);
    remember();
  });
  figure.classList.add("scripted");
  figure.querySelector(".more").textContent = "Drag or scroll to see more";
  open();
  remember();
  watcher.observe(pane);
  watcher.observe(sheet);
}

document.querySelectorAll("figure.picture").forEach(enhance);

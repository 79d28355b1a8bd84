// Every number, size and text was computed in advance. View 0 is the average; the years follow.
document.querySelectorAll(".dashboard .live").forEach((root, position) => {
  const one = (selector) => root.querySelector(selector);
  const data = JSON.parse(one("script").textContent);
  const fragmentKey = position ? `year${position + 1}` : "year";
  const years = [...root.querySelectorAll("[data-year]")];
  const circles = [...root.querySelectorAll("[data-place]")];
  const mapped = data.places.filter((place) => place.centre);
  let view = 0, chosen = null, lastChosen = null, timer = null;

  function make(parent, tag, attributes = {}, text = "") {
    const element = document.createElementNS(parent.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  function onActivate(element, action) {
    element.addEventListener("click", action);
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      action();
    });
  }

  const describe = (place) => `${place.name}: ${place.texts[view]}`;

  function readOut(place = chosen) {
    one(".readout").textContent = place ? describe(place) : "Choose a place to see its own line.";
  }

  function drawMap() {
    mapped.forEach((place, index) => {
      const circle = circles[index];
      circle.setAttribute("r", place.radii[view]);
      circle.setAttribute("fill", place.fills[view]);
      circle.setAttribute("aria-label", describe(place));
      circle.setAttribute("aria-pressed", place === chosen);
      circle.dataset.value = place.values[view] ?? "";
    });
    // Small circles go on top, so that a large one never hides them.
    const focused = document.activeElement, names = one(".names");
    const bySize = mapped.map((_, i) => i).sort((a, b) => mapped[b].radii[view] - mapped[a].radii[view]);
    names.before(...bySize.map((index) => circles[index]));
    if (circles.includes(focused)) focused.focus({ preventScroll: true });
    names.replaceChildren();
    for (const [name, x, y] of data.tags[view]) make(names, "text", { x, y, dy: 4 }, name);
  }

  function drawStandings() {
    const list = one(".standings"), hadFocus = list.contains(document.activeElement);
    const scrolled = list.scrollTop;
    list.replaceChildren();
    for (const [index, rank, bar] of data.rankings[view]) {
      const place = data.places[index];
      const attributes = { type: "button", style: `--bar:${bar}%`, class: place.values[view] < 0 ? "below" : "", "aria-pressed": place === chosen };
      const button = make(make(list, "li"), "button", attributes);
      for (const text of [rank ?? "–", place.name, place.texts[view]]) make(button, "span", {}, text);
      button.addEventListener("click", () => choose(place));
      if (hadFocus && place === lastChosen) button.focus({ preventScroll: true });
    }
    list.scrollTop = scrolled;
  }

  function drawOwnLine() {
    one(".own").hidden = !chosen;
    if (!chosen) return;
    const { path, heights, ticks, scale } = chosen.line, group = one(".own g");
    one(".own p").textContent = `${chosen.name}, on its own scale${scale ? ` (${scale})` : ""}`;
    group.replaceChildren();
    for (const [y, text] of ticks) {
      make(group, "path", { class: "rule", d: `M${data.plot.left} ${y}H${data.plot.right}` });
      make(group, "text", { x: data.plot.left - 6, y: y + 4, "text-anchor": "end" }, text);
    }
    make(group, "path", { class: "series", d: path });
    heights.forEach((cy, index) => {
      const kind = `${data.complete[index] ? "" : "partial"} ${index + 1 === view ? "now" : ""}`;
      if (cy !== null) make(group, "circle", { class: kind, cx: data.columns[index], cy, r: 2.5 });
    });
  }

  function draw() {
    one(".shown").textContent = data.views[view];
    one(".average").setAttribute("aria-pressed", view === 0);
    years.forEach((year, index) => {
      year.setAttribute("aria-pressed", index + 1 === view);
      year.setAttribute("tabindex", index + 1 === (view || 1) ? 0 : -1);
    });
    drawMap();
    drawStandings();
    drawOwnLine();
    readOut();
  }

  function choose(place) {
    lastChosen = place;
    chosen = place === chosen ? null : place;
    draw();
  }

  const fragment = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

  function show(next) {
    view = next;
    draw();
    const settings = fragment();
    if (view) settings.set(fragmentKey, data.years[view - 1]);
    else settings.delete(fragmentKey);
    // A notebook shows the page in a frame that has no address to change.
    if (location.protocol === "about:") return;
    history.replaceState(null, "", settings.size ? `#${settings}` : location.href.split("#")[0]);
  }

  function stop() {
    clearInterval(timer);
    timer = null;
    one(".play").textContent = "Play";
  }

  function pick(next) {
    stop();
    show(next);
  }

  function play() {
    if (timer) return stop();
    show(view < years.length ? view + 1 : 1);
    one(".play").textContent = "Pause";
    timer = setInterval(() => (view < years.length ? show(view + 1) : stop()), 800);
  }

  function followFragment() {
    if (location.hash && !location.hash.includes("=")) return;
    view = data.years.map(String).indexOf(fragment().get(fragmentKey)) + 1;
    draw();
  }

  years.forEach((year, index) => {
    onActivate(year, () => pick(index + 1));
    year.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: years.length - 1 }[event.key];
      if (!years[next]) return;
      event.preventDefault();
      pick(next + 1);
      years[next].focus();
    });
  });
  circles.forEach((circle, index) => {
    onActivate(circle, () => choose(mapped[index]));
    for (const type of ["pointerenter", "focus"]) circle.addEventListener(type, () => readOut(mapped[index]));
    for (const type of ["pointerleave", "blur"]) circle.addEventListener(type, () => readOut());
  });
  one(".average").addEventListener("click", () => pick(0));
  one(".play").addEventListener("click", play);
  addEventListener("hashchange", followFragment);

  root.hidden = false;
  draw();
  followFragment();
  if (view && !position) root.scrollIntoView();
});

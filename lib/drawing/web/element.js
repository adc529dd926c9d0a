// <network-map>: the controls, the legend, and one pane or two. On paper its children show instead.

const sheet = new CSSStyleSheet();
sheet.replaceSync(LOOK);
const swatch = (color, part) => make("i", { className: part, style: `background: ${color}` });
const capital = (word) => word[0].toUpperCase() + word.slice(1);

class NetworkMap extends HTMLElement {
  connectedCallback() {
    if (this.shadowRoot) return;
    this.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    this.frame = make("div", { className: "frame" });
    this.attachShadow({ mode: "open" }).append(this.frame, make("slot"));
    this.shadowRoot.adoptedStyleSheets = [sheet];
    const watch = async (entries) => {
      this.seen = entries.at(-1).isIntersecting;
      if (this.seen) await (this.ready ??= this.build());
      for (const pane of this.panes ?? []) pane.showTiles(this.seen);
    };
    new IntersectionObserver(watch, { rootMargin: "300px" }).observe(this);
  }

  // Whether any map on the page is still being painted.
  get busy() {
    return !this.panes || jobs.size > 0;
  }

  async build() {
    const data = (this.data = await unpack(this.dataset.map));
    const globe = data.centre && new Globe(data),
      land = await globe?.land(data.home);
    const layers = data.layers && new Set(data.layers);
    this.state = {
      places: true,
      links: true,
      names: true,
      land: true,
      colors: data.colors,
      layers,
    };
    const row = make("div", { className: "panes" });
    this.legend = make("div", { className: "legend" });
    this.frame.append(this.toolbar(), this.chips(), row, this.legend);
    const panes = data.panes.slice(0, 2).map((net) => {
      const box = make("div", { className: "map", role: "application" });
      row.append(make("div", { className: "pane" }, box));
      const pane = new Pane(box, data, this.state, globe, land);
      pane.load(net);
      return pane;
    });
    this.panes = panes;
    [this.leader] = panes;
    for (const pane of panes) this.connect(pane);
    this.addButtons(panes[0].box.parentNode);
    this.restyle();
    let width;
    const resized = () => {
      if (row.clientWidth && row.clientWidth !== width) this.fit();
      else for (const { map } of panes) map.invalidateSize({ pan: false });
      width = row.clientWidth || width;
    };
    resized();
    if (layers) this.choose(layers);
    new ResizeObserver(resized).observe(row);
  }

  // Frame a box on the globe, or else the bulk of the first network.
  fit(box = null) {
    this.leader = null;
    for (const pane of this.panes) pane.fit(box && pane.net.located ? box : pane.bulk);
    [this.leader] = this.panes;
    this.writeLegend();
  }

  // Show these layers, or all, and go to them if they lie out of sight.
  choose(layers) {
    this.state.layers = layers?.size ? layers : null;
    this.restyle();
    const box = this.panes[0].net.located && this.panes[0].unseen();
    if (box) this.fit(this.state.layers && box);
  }

  restyle() {
    for (const pane of this.panes) pane.restyle();
    for (const chip of this.frame.querySelectorAll(".chips button")) chip.mark();
    this.writeLegend();
  }

  toolbar() {
    const { data, state } = this,
      [first] = data.panes;
    const tick = (key, text) => {
      const onchange = ({ target }) => {
        state[key] = target.checked;
        this.restyle();
      };
      return make(
        "label",
        {},
        make("input", { type: "checkbox", checked: true, onchange }),
        capital(text),
      );
    };
    const colored = (part, word) => {
      const options = data.legends[part].map(({ name }) => new Option(`by ${spaced(name)}`, name));
      const onchange = ({ target }) => {
        state.colors[part] = target.value;
        this.restyle();
      };
      const select = make(
        "select",
        { ariaLabel: `Colour of the ${word}`, onchange },
        new Option("one colour", ""),
        ...options,
      );
      select.value = state.colors[part];
      return make("span", {}, tick(part, word), select);
    };
    const names = make("datalist", { id: "names" });
    const find = make("input", {
      type: "search",
      placeholder: "Find…",
      ariaLabel: "Find a place by name",
    });
    find.setAttribute("list", names.id);
    find.addEventListener(
      "focus",
      () => {
        for (const name of first.names) names.append(new Option(name));
      },
      { once: true },
    );
    find.oninput = () => find.setCustomValidity("");
    find.onkeydown = ({ key }) => void (key === "Enter" && find.onchange());
    find.onchange = () => {
      [this.leader] = this.panes;
      find.setCustomValidity(
        !find.value || this.leader.find(find.value) ? "" : "No place on the map has this name.",
      );
      find.reportValidity();
    };
    const ticks = make("span", {}, tick("names", "names"), data.centre ? tick("land", "land") : "");
    return make(
      "div",
      { className: "toolbar" },
      colored("places", first.words[0]),
      colored("links", first.words[1]),
      ticks,
      find,
      names,
    );
  }

  // A switch for each layer, the largest first. From all, a click picks one; further clicks add or drop.
  chips() {
    const { data, state } = this,
      [first] = data.panes,
      sizes = new Map();
    if (!first.layered) return "";
    for (const name of column(first.links, "layer").texts)
      sizes.set(name, (sizes.get(name) ?? 0) + 1);
    const { labels, colors } = column(data.legends.links, "layer");
    const all = make("button", { onclick: () => this.choose(null) }, "All layers");
    all.mark = () => {
      all.ariaPressed = !state.layers;
    };
    const chips = [...sizes]
      .sort((a, b) => b[1] - a[1])
      .map(([name, size]) => {
        const dot = swatch(colors.at(labels.indexOf(name)), "places");
        const chip = make("button", { title: `${counted(size)} ${first.words[1]}` }, dot, name);
        chip.onclick = () => {
          const layers = new Set(state.layers);
          if (!layers.delete(name)) layers.add(name);
          this.choose(layers);
        };
        chip.mark = () => {
          chip.ariaPressed = Boolean(state.layers?.has(name));
          dot.hidden = state.colors.links !== "layer";
        };
        return chip;
      });
    return make("div", { className: "chips", role: "group", ariaLabel: "Layers" }, all, ...chips);
  }

  // Title a pane, keep it in step with the other, and leave the page's scrolling alone until a click.
  connect(pane) {
    const { map, box } = pane,
      other = this.panes.find((one) => one !== pane);
    const choices = pane === this.panes[0] ? [pane.net] : this.data.panes.slice(1);
    let title = make("span", {}, pane.net.title);
    if (choices.length > 1) {
      title = make(
        "select",
        { ariaLabel: "The network to compare" },
        ...choices.map((net) => new Option(net.title)),
      );
      title.onchange = () => {
        const stays = pane.net.located && choices[title.selectedIndex].located;
        pane.load(choices[title.selectedIndex]);
        if (stays) this.writeLegend();
        else this.fit();
      };
    }
    if (pane.net.title) box.after(make("div", { className: "title" }, title));

    const follows = () => this.leader === pane && other && pane.net.located && other.net.located;
    for (const event of ["pointerenter", "pointerdown", "keydown"])
      box.addEventListener(
        event,
        () => {
          this.leader = pane;
        },
        true,
      );
    map.on("zoomanim", ({ center, zoom, noUpdate }) => {
      if (follows() && !noUpdate) other.map.setView(center, zoom, { animate: true });
    });
    map.on("move moveend", ({ type }) => {
      const settled = type === "moveend" || map.getZoom() === other?.map.getZoom();
      if (follows() && settled)
        other.map.setView(map.getCenter(), map.getZoom(), { animate: false });
    });
    pane.onpick = (name) => {
      if (other && this.leader === pane)
        other.pick({ place: other.places.find((k) => other.net.names[k] === name) });
    };

    const wake = (awake) => {
      const live = awake || this.hasAttribute("whole-page") || this.matches(":fullscreen");
      map.scrollWheelZoom[live ? "enable" : "disable"]();
      map.dragging[live || !matchMedia("(pointer: coarse)").matches ? "enable" : "disable"]();
    };
    box.addEventListener("focus", () => wake(true));
    box.addEventListener("blur", () => wake(false));
    this.addEventListener("fullscreenchange", () => wake(false));
    wake(false);
  }

  addButtons(corner) {
    const button = (sign, title, onclick) =>
      make("button", { title, ariaLabel: title, onclick }, sign);
    const zoom = (step) => () => {
      [this.leader] = this.panes;
      this.leader.map.setZoom(this.leader.map.getZoom() + step);
    };
    const buttons = [
      button("+", "Zoom in", zoom(1)),
      button("−", "Zoom out", zoom(-1)),
      button("⌂", "Back to the first view", () => this.fit()),
    ];
    if (document.fullscreenEnabled && !this.hasAttribute("whole-page")) {
      buttons.push(
        button("⤢", "Full screen", () =>
          this.matches(":fullscreen") ? document.exitFullscreen() : this.requestFullscreen(),
        ),
      );
    }
    corner.append(make("div", { className: "buttons" }, ...buttons));
  }

  // What the colours mean, and what the map does not show.
  writeLegend() {
    const rows = [];
    for (const part of ["places", "links"]) {
      const scales = this.panes.map((pane) => pane.scales[part]).filter(Boolean),
        [scale] = scales;
      if (!scale || !this.state[part] || (scale.name === "layer" && this.data.panes[0].layered))
        continue;
      const keys = scale.labels.map((label, k) =>
        make("span", {}, swatch(scale.colors[k], part), label),
      );
      if (scales.some(({ classes }) => classes.includes(-1)))
        keys.push(make("span", {}, swatch(this.data.missing, part), "no value"));
      rows.push(make("div", {}, make("b", {}, capital(spaced(scale.name))), ...keys));
    }
    const notes = this.panes.map(({ net, links }) => {
      const lost = net.xy.filter((xy) => !xy).length,
        [places, word] = net.words,
        total = net.arcs.length;
      const shown = links.length < total ? `${counted(links.length)} of ` : "";
      const left = lost
        ? ` (${counted(lost)} not drawn${net.located ? ", having no position" : ""})`
        : "";
      return `${counted(net.names.length)} ${places}${left}, ${shown}${counted(total)} ${word}${net.located ? "" : ", as a diagram"}`;
    });
    const note = make(
      "div",
      { className: "note" },
      make("span", {}, [...new Set(notes)].join("; beside it, ")),
    );
    const [first] = this.panes,
      view = first.scale && first.map.getZoom() === 0 && first.map.getBounds();
    const points = first.places.filter((k) => !first.idle(k)).map((k) => first.net.points[k]);
    const far = view ? points.filter((point) => !view.contains(latLng(point))).length : 0;
    if (far)
      note.append(
        make(
          "button",
          { onclick: () => this.fit(shape([points]).box) },
          `Show the ${counted(far)} beyond the frame`,
        ),
      );
    this.legend.replaceChildren(...rows, note);
  }
}

customElements.define("network-map", NetworkMap);

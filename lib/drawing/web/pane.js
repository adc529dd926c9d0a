// One Leaflet map of one network. Users' names reach the page only as text nodes.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const latLng = ([x, y]) => L.latLng(y, x);
const spaced = (name) => name.replaceAll("_", " ");
const counted = (number) => number.toLocaleString("en-GB");
const column = (columns, name) => columns.find((one) => one.name === name);
const SEA = "#dde9f0",
  GRID = "#ffffff90",
  LAND = "#f1efe9",
  HOME = "#fffefb",
  BORDER = "#c3beb1";
const DARK = "#1d2731",
  SLATE = "#34506b",
  PICKED = "#e4572e";

class Pane {
  // `state` is the reader's choices, which all panes share.
  constructor(box, data, state, globe, land) {
    Object.assign(this, { box, data, state, globe, land });
    this.crs = L.extend({}, L.CRS.Simple);
    this.map = L.map(box, {
      crs: this.crs,
      center: [0, 0],
      zoom: 0,
      maxZoom: 12,
      attributionControl: false,
      zoomControl: false,
      scrollWheelZoom: false,
      trackResize: false,
      wheelPxPerZoomLevel: 150,
    });
    this.ground = new Tiles((pen) => this.paintLand(pen), { zIndex: 1, className: "ground" });
    this.network = new Tiles((pen) => this.paintNetwork(pen), { zIndex: 2 });
    this.names = L.layerGroup().addTo(this.map);
    this.picked = L.layerGroup().addTo(this.map);
    this.tip = box.appendChild(make("div", { className: "tip", role: "status", hidden: true }));
    this.ruler = L.control.scale({ imperial: false, position: "bottomright" });
    this.map.on("moveend", () => this.writeNames());
    this.map.on("movestart zoomstart", () => {
      this.moving = true;
      this.pick();
    });
    this.map.on("moveend", () => {
      this.moving = false;
    });
    this.map.on("mouseout", () => this.pick());
    this.map.on("mousemove click", ({ latlng, containerPoint }) => {
      if (!this.moving) this.pick(this.nearest([latlng.lng, latlng.lat]), containerPoint);
    });
  }

  load(net) {
    this.net = net;
    const project = net.located ? this.globe.project : (x, y) => [x, y];
    net.points ??= net.xy.map((xy) => xy && project(...xy));
    const arcs = new Map(),
      [sources, targets] = net.ends;
    net.arcs ??= sources.map((source, k) => {
      const target = targets[k],
        key = source * net.xy.length + target;
      if (!net.xy[source] || !net.xy[target]) return null;
      if (!arcs.has(key)) {
        const straight = () => shape([[net.points[source], net.points[target]]]);
        arcs.set(key, net.located ? this.globe.arc(net.xy[source], net.xy[target]) : straight());
      }
      return arcs.get(key);
    });
    this.bulk = shape([
      net.located ? this.data.frame.map((xy) => project(...xy)) : net.points.filter(Boolean),
    ]).box;
    if (net.located && !this.globe.world) this.ruler.addTo(this.map);
    else this.ruler.remove();
    this.box.ariaLabel = `Map of ${net.title || "the network"}. Arrow keys pan; plus and minus zoom.`;
    this.restyle();
  }

  // Make zoom 0 the scale at which `box` fills the map.
  fit(box = this.bulk) {
    this.map.invalidateSize({ pan: false });
    const size = this.map.getSize(),
      least = this.net.located ? 200 : 1e-6;
    if (!size.x || !size.y) return;
    const across = (pixels, low, high) => max(pixels - 44, 40) / max(high - low, least);
    this.scale = min(across(size.x, box[0], box[2]), across(size.y, box[1], box[3]));
    this.crs.transformation = new L.Transformation(this.scale, 0, -this.scale, 0);
    const widest = this.net.located ? 4 * RADIUS : 2 * (box[2] - box[0]);
    this.map.options.minZoom = min(0, Math.floor(Math.log2(size.x / (widest * this.scale)) + 0.5));
    this.map.setView(latLng([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]), 0, { reset: true });
    this.map.fire("zoomlevelschange");
    this.showTiles();
  }

  // Tiles are dropped while the map is off the screen, for the sake of pages with many maps.
  showTiles(seen = this.seen) {
    this.seen = seen;
    const wanted = seen && this.scale;
    this.map[wanted && this.state.land && this.net.located ? "addLayer" : "removeLayer"](
      this.ground,
    );
    this.map[wanted ? "addLayer" : "removeLayer"](this.network);
  }

  // Work out what shows, and how, from the reader's choices.
  restyle() {
    const { net, state } = this,
      layers = column(net.links, "layer");
    const chosen = (k) => !net.layered || !state.layers || state.layers.has(layers.texts[k]);
    this.links = [...net.arcs.keys()].filter((k) => net.arcs[k] && chosen(k));
    this.degrees = new Uint32Array(net.names.length);
    for (const k of this.links) for (const ends of net.ends) this.degrees[ends[k]]++;
    this.sizes = net.people ?? this.degrees;
    this.places = [...net.points.keys()].filter((k) => net.points[k]);
    this.places.sort((a, b) => this.sizes[b] - this.sizes[a]);
    const [top, middle] = [0, this.places.length >> 1].map((k) => this.sizes[this.places[k]]);
    this.largest = max(top, 10 * middle) || 1; // places of one size get small dots
    this.scales = {};
    for (const part of ["places", "links"]) {
      const own = column(net[part], state.colors[part]);
      if (own)
        this.scales[part] = { ...column(this.data.legends[part], own.name), classes: own.classes };
    }
    this.strokes = this.gather(this.scales.links);
    this.pick();
    this.showTiles();
    this.network.repaint();
    this.writeNames();
  }

  // Links that look alike and lie on one another become one stroke. Higher classes come later, and
  // each is as strong as if the lower ones were not there: its `crowd` counts itself and those above.
  gather(scale) {
    const classes = new Map();
    for (const k of this.links) {
      const kind = scale ? scale.classes[k] : 0,
        arc = this.net.arcs[k];
      if (!classes.has(kind)) classes.set(kind, new Map());
      classes.get(kind).set(arc, (classes.get(kind).get(arc) ?? 0) + 1);
    }
    let crowd = this.links.length;
    return [...classes]
      .sort((a, b) => a[0] - b[0])
      .map(([kind, arcs]) => {
        const stroke = { kind, arcs: [...arcs], crowd };
        if (scale?.ordered) for (const copies of arcs.values()) crowd -= copies;
        return stroke;
      });
  }

  // The box around the places in use, if under a quarter of their links' ends are in view.
  unseen() {
    const view = this.map.getBounds(),
      used = this.places.filter((k) => this.degrees[k]);
    const inView = used.filter((k) => view.contains(latLng(this.net.points[k])));
    const ends = inView.reduce((sum, k) => sum + this.degrees[k], 0);
    return ends < this.links.length / 2 ? shape([used.map((k) => this.net.points[k])]).box : null;
  }

  idle(place) {
    return this.net.layered && this.state.layers && !this.degrees[place];
  }

  // About how many pixels lie between neighbouring places at zoom 0.
  room() {
    const size = this.map.getSize();
    return sqrt((size.x * size.y) / this.places.length);
  }

  radius(place, zoom) {
    const room = this.room(),
      share = this.sizes[place] / this.largest;
    // In a crowd, the small dots shrink until there is room for them.
    const least = 0.42 * min(1, (room * 2 ** zoom) / 9) ** (this.scales.places ? 0.7 : 1.5 - share);
    const unit = clamp((room / 34) * 1.35 ** zoom, least, 1.35);
    return this.idle(place)
      ? 1.2 * unit
      : ((this.scales.places ? 2.9 : 1.7) + 4.4 * sqrt(share)) * unit;
  }

  *paintLand({ ink, trace }) {
    const { sea, grid, countries } = this.land,
      abroad = countries.at(-1)?.home ? LAND : "#faf8f3";
    Object.assign(ink, { fillStyle: SEA, strokeStyle: GRID, lineWidth: 1 });
    if (trace(sea)) ink.fill();
    for (const line of grid) if (trace(line)) ink.stroke();
    let drawn = 0;
    for (const country of countries) {
      if (!trace(country)) continue;
      Object.assign(ink, {
        fillStyle: country.home ? HOME : abroad,
        strokeStyle: BORDER,
        lineWidth: 0.7,
      });
      ink.fill();
      ink.stroke();
      if (++drawn % 20 === 0) yield;
    }
  }

  *paintNetwork({ ink, zoom, trace, circle }) {
    const { net, state, links, scales } = this,
      plain = net.ink === "#000000" ? SLATE : net.ink;
    const color = (scale, kind) => scale.colors[kind] ?? this.data.missing;
    const room = clamp(this.map.getSize().x / 700, 0.5, 1.2) * (scales.links ? 1.4 : 1);
    const sparse = links.length < 2.5 * net.names.length && !net.layered; // roads seldom overlap
    let drawn = 0;
    for (const { kind, arcs, crowd } of state.links ? this.strokes : []) {
      const opacity = sparse ? 0.9 : clamp((26 * room * 1.3 ** zoom) / crowd ** 0.6, 0.03, 0.85);
      const rarity = (1 - crowd / links.length) ** 4;
      ink.strokeStyle = scales.links ? color(scales.links, kind) : plain;
      const least = sparse ? clamp((this.room() * 2 ** zoom) / 40, 0.5, 1.2) : 0.5;
      const width = clamp((26 * 1.2 ** zoom) / sqrt(links.length), least, 1.6);
      ink.lineWidth = width * (1 + 1.5 * rarity);
      for (const [arc, copies] of arcs) {
        if (!trace(arc)) continue;
        ink.globalAlpha = 1 - (1 - opacity) ** copies;
        ink.stroke();
        if (++drawn % 150 === 0) yield;
      }
    }
    Object.assign(ink, {
      globalAlpha: 1,
      lineWidth: 0.7,
      strokeStyle: scales.places ? DARK : "white",
    });
    for (const k of state.places ? this.places : []) {
      const radius = this.radius(k, zoom);
      if (!circle(net.points[k], radius)) continue;
      ink.fillStyle = this.idle(k)
        ? this.data.missing
        : scales.places
          ? color(scales.places, scales.places.classes[k])
          : DARK;
      ink.fill();
      if (radius > 1.7) ink.stroke();
      if (++drawn % 150 === 0) yield;
    }
  }

  // Name the largest places in view that there is room for.
  writeNames() {
    this.names.clearLayers();
    if (!this.state.names || !this.scale) return;
    const size = this.map.getSize(),
      zoom = this.map.getZoom(),
      taken = [];
    const view = this.map.getBounds();
    const most = (size.x * size.y) / (zoom > 0 ? 12000 : 17000);
    for (const k of this.places) {
      if (taken.length >= most) break;
      const at = latLng(this.net.points[k]);
      if (this.net.numbered[k] || !view.contains(at)) continue;
      const { x, y } = this.map.latLngToContainerPoint(at);
      const letters = [...this.net.names[k]];
      const name = letters.length > 24 ? `${letters.slice(0, 23).join("")}…` : letters.join("");
      const gap = this.radius(k, zoom) + 2,
        box = [x - gap - 4, y - 13, x + gap + 7 * name.length + 8, y + 13];
      const outside = x < 0 || y < 8 || box[2] > size.x + 8 || y > size.y - 8;
      if (outside || this.idle(k) || taken.some((other) => overlap(box, other))) continue;
      taken.push(box);
      const icon = L.divIcon({
        html: make("span", {}, name),
        className: "name",
        iconSize: null,
        iconAnchor: [-gap, 8],
      });
      this.names.addLayer(L.marker(at, { icon, interactive: false, keyboard: false }));
    }
  }

  // The place under a point, or else the link.
  nearest([x, y]) {
    const zoom = this.map.getZoom(),
      pixel = 1 / (this.scale * 2 ** zoom),
      { net, state } = this;
    let found,
      least = 6;
    for (const place of state.places ? this.places : []) {
      const away = hypot(net.points[place][0] - x, net.points[place][1] - y) / pixel;
      if (away > 16) continue;
      const gap = away - 0.6 * this.radius(place, zoom);
      if (gap < least) [found, least] = [{ place }, gap];
    }
    if (found || !state.links) return found;
    const here = L.point(x, y),
      box = [x - 5 * pixel, y - 5 * pixel, x + 5 * pixel, y + 5 * pixel];
    least = 5 * pixel;
    for (const link of this.links) {
      if (!overlap(net.arcs[link].box, box)) continue;
      for (const line of net.arcs[link].lines) {
        for (let k = 1; k < line.length; k++) {
          const gap = L.LineUtil.pointToSegmentDistance(
            here,
            L.point(line[k - 1]),
            L.point(line[k]),
          );
          if (gap <= least) [found, least] = [{ link }, gap];
        }
      }
    }
    return found;
  }

  // Light up a place or a link, and tell of it at the pixel `at`. Without arguments, stop.
  pick({ place, link } = {}, at = null) {
    const { net } = this,
      [sources, targets] = net?.ends ?? [],
      key = `${place} ${link}`;
    if (key !== this.key) {
      this.key = key;
      this.picked.clearLayers();
      if (place !== undefined) {
        this.light(
          this.links.filter((k) => sources[k] === place || targets[k] === place),
          [place],
        );
        const facts = net.places.map(({ name, texts }) => [spaced(name), texts[place]]);
        if (net.layered && this.state.layers)
          facts.push(["in these layers", counted(this.degrees[place])]);
        this.tell(net.names[place], facts);
      } else if (link !== undefined) {
        const alike = this.links.filter((k) => net.arcs[k] === net.arcs[link]);
        this.light([link], [sources[link], targets[link]]);
        const facts = net.links.map(({ name, texts }) => [
          spaced(name),
          [...new Set(alike.map((k) => texts[k]))].join(", "),
        ]);
        this.tell(`${net.names[sources[link]]} – ${net.names[targets[link]]}`, facts);
      }
      if (at || place === undefined) this.onpick?.(net?.names[place]);
    }
    this.tip.hidden = !at || (place ?? link) === undefined;
    if (this.tip.hidden) return;
    const size = this.map.getSize(),
      { offsetWidth: wide, offsetHeight: tall } = this.tip;
    const left = at.x + 16 + wide < size.x ? at.x + 16 : max(at.x - 16 - wide, 2);
    this.tip.style.translate = `${left}px ${clamp(at.y + 14, 2, max(size.y - tall - 2, 2))}px`;
  }

  light(links, places) {
    const lines = [...new Set(links.map((k) => this.net.arcs[k]))].flatMap((arc) => arc.lines);
    const look = { color: PICKED, interactive: false },
      weight = clamp(9 / sqrt(lines.length), 0.8, 3.2);
    this.picked.addLayer(
      L.polyline(
        lines.map((line) => line.map(latLng)),
        { ...look, weight, opacity: 0.9 },
      ),
    );
    for (const k of places) {
      const radius = this.radius(k, this.map.getZoom()) + 2.5;
      this.picked.addLayer(
        L.circleMarker(latLng(this.net.points[k]), {
          ...look,
          radius,
          weight: 2,
          fillColor: "white",
          fillOpacity: 0.5,
        }),
      );
    }
  }

  tell(heading, facts) {
    const rows = facts
      .filter(([, text]) => text)
      .flatMap(([name, text]) => [make("dt", {}, name), make("dd", {}, text)]);
    this.tip.replaceChildren(make("strong", {}, heading), make("dl", {}, ...rows));
  }

  // Go to the place of this name, and say whether there is one.
  find(name) {
    const place = this.places.find(
      (k) => this.net.names[k].toLowerCase() === name.trim().toLowerCase(),
    );
    if (place === undefined) return false;
    this.map.setView(latLng(this.net.points[place]), max(this.map.getZoom(), 1), {
      animate: false,
    });
    this.pick({ place }, this.map.getSize().divideBy(2));
    return true;
  }
}

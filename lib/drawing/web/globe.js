// From degrees to the plane, in metres: projections, great circles and the land.

const RADIUS = 6371009,
  RAD = Math.PI / 180;
const { sin, cos, sqrt, hypot, abs, min, max } = Math;
const clamp = (value, low, high) => min(high, max(low, value));

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return JSON.parse(await new Response(stream).text());
}

// Lambert's azimuthal equal-area projection, as on the still maps.
function lambert([lon0, lat0]) {
  const s0 = sin(lat0 * RAD),
    c0 = cos(lat0 * RAD);
  return (lon, lat) => {
    const s = sin(lat * RAD),
      c = cos(lat * RAD),
      east = (lon - lon0) * RAD;
    const k = RADIUS * sqrt(2 / max(1 + s0 * s + c0 * c * cos(east), 1e-12));
    return [k * c * sin(east), k * (c0 * s - s0 * c * cos(east))];
  };
}

// The Equal Earth projection of Šavrič, Patterson and Jenny.
function equalEarth(lon, lat) {
  const [a, b, c, d] = [1.340264, -0.081106, 0.000893, 0.003796],
    m = sqrt(3) / 2;
  const t = Math.asin(m * sin(lat * RAD)),
    t2 = t * t,
    t6 = t2 * t2 * t2;
  const slope = a + 3 * b * t2 + t6 * (7 * c + 9 * d * t2);
  return [
    (RADIUS * lon * RAD * cos(t)) / (m * slope),
    RADIUS * t * (a + b * t2 + t6 * (c + d * t2)),
  ];
}

// Lines of [x, y] points, with the box around them.
function shape(lines) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    for (const [x, y] of line) {
      box[0] = min(box[0], x);
      box[1] = min(box[1], y);
      box[2] = max(box[2], x);
      box[3] = max(box[3], y);
    }
  }
  return { lines, box };
}

const overlap = (a, b) => a[0] <= b[2] && a[2] >= b[0] && a[1] <= b[3] && a[3] >= b[1];
const range = (from, to, step) =>
  Array.from({ length: (to - from) / step + 1 }, (_, k) => from + k * step);

let coasts;

class Globe {
  constructor({ world, centre }) {
    this.world = world;
    this.project = world ? equalEarth : lambert(centre);
  }

  // The great circle between two positions, cut where it leaves the edge of a map of the world.
  arc(from, to) {
    const [a, b] = [from, to].map(([lon, lat]) => [
      cos(lat * RAD) * cos(lon * RAD),
      cos(lat * RAD) * sin(lon * RAD),
      sin(lat * RAD),
    ]);
    const angle = Math.acos(clamp(a[0] * b[0] + a[1] * b[1] + a[2] * b[2], -1, 1));
    const steps = Math.ceil(angle / 0.05) || 1,
      lines = [[this.project(...from)]];
    for (let step = 1, last = from; step <= steps; step++) {
      const p = sin((1 - step / steps) * angle),
        q = sin((step / steps) * angle);
      const x = p * a[0] + q * b[0],
        y = p * a[1] + q * b[1],
        z = p * a[2] + q * b[2];
      const next = step < steps ? [Math.atan2(y, x) / RAD, Math.atan2(z, hypot(x, y)) / RAD] : to;
      if (this.world && abs(next[0] - last[0]) > 180) {
        const edge = 180 * Math.sign(last[0]);
        const share = (edge - last[0]) / (next[0] + 2 * edge - last[0]) || 0;
        const lat = last[1] + share * (next[1] - last[1]);
        lines.at(-1).push(this.project(edge, lat));
        lines.push([this.project(-edge, lat)]);
      }
      lines.at(-1).push(this.project(...next));
      last = next;
    }
    return shape(lines);
  }

  // The sea, the meridians and parallels, and the countries, with `home` last.
  async land(home) {
    const [names, rings] = await (coasts ??= unpack(COASTS));
    const near = (point) => this.world || hypot(...point) < 1.95 * RADIUS;
    const countries = rings.map((steps, k) => {
      const line = [];
      for (let at = 0, lon = 0, lat = 0; at < steps.length; at += 2) {
        line.push(this.project((lon += steps[at]) / 100, (lat += steps[at + 1]) / 100));
      }
      return { ...shape([line]), home: names[k] === home };
    });
    const meridian = (lon) => range(-90, 90, 1).map((lat) => this.project(lon, lat));
    const parallel = (lat) => range(-180, 180, 1).map((lon) => this.project(lon, lat));
    const step = this.world ? 30 : 10;
    const grid = [...range(-180, 180, step).map(meridian), ...range(-60, 60, step).map(parallel)];
    const rim = range(0, 360, 1).map((turn) => [
      2 * RADIUS * cos(turn * RAD),
      2 * RADIUS * sin(turn * RAD),
    ]);
    return {
      sea: shape([this.world ? [...meridian(-180), ...meridian(180).reverse()] : rim]),
      grid: grid.map((line) =>
        shape(
          line
            .slice(1)
            .map((point, k) => [line[k], point])
            .filter((two) => two.every(near)),
        ),
      ),
      // A ring around the far side of the globe would turn inside out and cover the map.
      countries: countries
        .filter(({ lines }) => lines[0].every(near))
        .sort((a, b) => a.home - b.home),
    };
  }
}

// A layer of tiles, painted a little in each frame so that the map never stops answering.

const TILE = 512,
  MS_A_FRAME = 9;
const jobs = new Map();
let easel,
  working = false;

function work() {
  const until = performance.now() + MS_A_FRAME;
  for (const [tile, job] of jobs) {
    while (!job.next().done) {
      easel.getImageData(0, 0, 1, 1); // makes the browser paint now, on our clock
      if (performance.now() > until) return requestAnimationFrame(work);
    }
    jobs.delete(tile);
  }
  working = false;
}

// `paint(pen)` is a generator, which yields wherever it may be paused.
const Tiles = L.GridLayer.extend({
  options: {
    tileSize: TILE,
    minZoom: -30,
    keepBuffer: 1,
    updateWhenZooming: false,
    updateWhenIdle: false,
  },

  initialize(paint, options) {
    L.setOptions(this, options);
    this.paint = paint;
    this.live = new Map();
    this.on("tileunload", ({ tile }) => {
      this.live.delete(tile);
      jobs.delete(tile);
    });
    this.on("tileabort", ({ tile }) => {
      this.live.delete(tile);
      jobs.delete(tile);
    });
  },

  createTile(coords, done) {
    const tile = document.createElement("canvas");
    tile.width = tile.height = Math.round(TILE * min(devicePixelRatio, 2));
    this.live.set(tile, { coords, done });
    this.queue(tile);
    return tile;
  },

  // Unlike Leaflet's redraw, this leaves the old picture up until the new one is ready.
  repaint() {
    for (const tile of this.live.keys()) this.queue(tile);
  },

  queue(tile) {
    jobs.delete(tile);
    jobs.set(tile, this.job(tile));
    if (!working) working = requestAnimationFrame(work);
  },

  *job(tile) {
    const state = this.live.get(tile),
      { x, y, z } = state.coords;
    const [west, north] = ((at) => [at.lng, at.lat])(this._map.unproject([x * TILE, y * TILE], z));
    const scale = TILE / (this._map.unproject([(x + 1) * TILE, 0], z).lng - west),
      rim = 12 / scale;
    const ink = (easel ??= document
      .createElement("canvas")
      .getContext("2d", { willReadFrequently: true }));
    ink.canvas.width = ink.canvas.height = tile.width;
    ink.scale(tile.width / TILE, tile.width / TILE);
    ink.lineJoin = "round";
    const box = [west - rim, north - TILE / scale - rim, west + TILE / scale + rim, north + rim];
    yield* this.paint({
      ink,
      zoom: z,
      // Start a path along a shape, or round a point; false if that lies off the tile.
      trace({ lines, box: its }) {
        if (!overlap(its, box)) return false;
        ink.beginPath();
        for (const line of lines) {
          ink.moveTo((line[0][0] - west) * scale, (north - line[0][1]) * scale);
          for (let k = 1; k < line.length; k++)
            ink.lineTo((line[k][0] - west) * scale, (north - line[k][1]) * scale);
        }
        return true;
      },
      circle([east, up], radius) {
        if (!overlap([east, up, east, up], box)) return false;
        ink.beginPath();
        ink.arc((east - west) * scale, (north - up) * scale, radius, 0, 2 * Math.PI);
        return true;
      },
    });
    tile.width += 0; // clears it
    tile.getContext("2d").drawImage(ink.canvas, 0, 0);
    state.done?.(null, tile);
    state.done = null;
  },
});

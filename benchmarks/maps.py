"""How smoothly a map of the world's routes moves in Chromium. Needs ``routebook fetch``."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from lib import airlines
from routebook import printing

COUNT_FRAMES = """() => {
  window.gaps = [];
  let last = performance.now();
  const tick = () => {
    gaps.push(performance.now() - last);
    last = performance.now();
    requestAnimationFrame(tick);
  };
  tick();
}"""
PAINTED = """new Promise(done => {
  const look = () => document.querySelector('network-map').busy ? setTimeout(look, 10) : done();
  setTimeout(look, 300);
})"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, printing.browser() as chromium:
        page = Path(folder, "world.html")
        airlines.load("world").explore().save(page)
        tab = chromium.new_page(viewport={"width": 1280, "height": 800})
        tab.goto(page.as_uri())
        tab.evaluate(PAINTED)
        opened = tab.evaluate("performance.now()") / 1000
        print(f"{page.stat().st_size / 1000:.0f} kB, painted after {opened:.1f} s")
        tab.evaluate(COUNT_FRAMES)
        meter = tab.context.new_cdp_session(tab)
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy_ms() -> float:
            metrics = meter.send("Performance.getMetrics")["metrics"]
            return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")

        def pan() -> None:
            tab.mouse.down()
            tab.mouse.move(200, 650, steps=60)
            tab.mouse.up()

        tab.mouse.move(250, 280)
        rows = {}
        for name, act in {
            "hover": lambda: tab.mouse.move(660, 230, steps=100),
            "zoom": lambda: tab.mouse.wheel(0, -120),
            "pan": pan,
            "recolour": lambda: tab.get_by_label("Colour of the routes").select_option("km"),
        }.items():
            tab.evaluate("gaps.length = 0")
            before = busy_ms()
            act()
            tab.evaluate(PAINTED)
            gaps = np.array(tab.evaluate("gaps"))
            rows[name] = {
                "median frame (ms)": np.median(gaps),
                "95% of frames (ms)": np.percentile(gaps, 95),
                "CPU a frame (ms)": (busy_ms() - before) / len(gaps),
                "until painted (s)": gaps.sum() / 1000,
            }
    print(pd.DataFrame(rows).T.round(1).to_string())


if __name__ == "__main__":
    main()

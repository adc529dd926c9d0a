// What the theme leaves undone: wide boxes and small figures.

document.addEventListener("DOMContentLoaded", async () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // Pin the columns that label the rows, as many as leave room for the rest.
  function keepLabels(box, table) {
    for (const cell of all(".row-label", table)) cell.classList.remove("row-label", "last");
    const start = table.getBoundingClientRect().left,
      first = table.tBodies[0]?.rows[0];
    if (!first) return;
    const edge = (cell, side) => cell.getBoundingClientRect()[side] - start;
    const labels = all("th", first).length ? all("th", first) : [first.cells[0]];
    const reach = Math.max(
      0,
      ...labels.map((cell) => edge(cell, "right")).filter((x) => x < 0.7 * box.clientWidth),
    );
    const kept = all("th, td", table).map((cell) => [
      cell,
      edge(cell, "left"),
      edge(cell, "right"),
    ]);
    for (const [cell, left, right] of kept.filter(([, , right]) => right < reach + 1)) {
      cell.classList.add("row-label");
      cell.classList.toggle("last", right > reach - 1);
      cell.style.left = `${left}px`;
    }
  }

  const cues = new WeakMap();
  const fade = (box) =>
    box.classList.toggle("more-to-come", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
  function review(box) {
    const wide = () => box.scrollWidth > box.clientWidth + 2,
      table = box.querySelector("table");
    if (wide()) table?.classList.add("tight");
    const scrolls = wide();
    if (scrolls && !cues.has(box)) {
      cues.set(
        box,
        make("p", {
          className: "scroll-cue",
          textContent: "Scroll sideways for more →",
          ariaHidden: true,
        }),
      );
      box.addEventListener("scroll", () => fade(box), { passive: true });
      box.tabIndex = 0;
      if (!box.matches("pre")) (box.closest("div.math") ?? box).before(cues.get(box)); // code has only the fade
    }
    if (cues.has(box)) cues.get(box).hidden = !scrolls;
    box.classList.toggle("scrolls", scrolls);
    fade(box);
    if (scrolls && table) keepLabels(box, table);
  }

  for (const figure of all("figure.plate:has(> :is(a, img))")) {
    const pictures = make("div", { className: "pictures" });
    const button = make("button", { className: "enlarge", textContent: "Enlarge" });
    pictures.append(...all(":scope > :is(a, img)", figure));
    figure.prepend(pictures, button);
    button.onclick = () => {
      button.textContent = figure.classList.toggle("enlarged") ? "Shrink" : "Enlarge";
      pictures.scrollLeft = (pictures.scrollWidth - pictures.clientWidth) / 2;
      review(pictures);
    };
    pictures.onclick = (click) => {
      if (button.hidden) return;
      click.preventDefault();
      button.click();
    };
    new ResizeObserver(() =>
      requestAnimationFrame(() => {
        button.hidden = figure.clientWidth > 600 && !figure.matches(".enlarged");
      }),
    ).observe(figure);
  }

  await new Promise((loaded) => addEventListener("load", loaded));
  await window.MathJax?.startup?.promise;
  const watch = new ResizeObserver((entries) =>
    requestAnimationFrame(() => entries.forEach(({ target }) => review(target))),
  );
  const boxes =
    ".sheet, .pst-scrollable-table-container, .text_html, div.math, mjx-container[display], pre";
  for (const box of all(`article :is(${boxes})`)) {
    if (getComputedStyle(box).overflowX === "auto") watch.observe(box);
  }
});

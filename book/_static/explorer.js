// Sliders choose rows of a grid that the library computed. Nothing is modelled here.
(() => {
  function show(number) {
    if (number == null) return "–";
    const rounding = Math.abs(number) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
    return number.toLocaleString("en-GB", rounding).replace("-", "−");
  }

  function addRow(section, tag, texts) {
    const row = section.insertRow();
    for (const text of texts) {
      const cell = row.appendChild(document.createElement(tag));
      cell.textContent = text;
      cell.className = "number";
    }
  }

  // The table reads the lines that were drawn, so the two cannot differ.
  function drawnRows(mark) {
    if (mark.marktype === "line") return mark.items.map((item) => item.datum);
    return (mark.items ?? []).flatMap(drawnRows);
  }

  function fillTable(table, chart, view) {
    const rows = drawnRows(view.scenegraph().root);
    const xs = [...new Set(rows.map((row) => row.x))].sort((a, b) => a - b);
    table.tHead.replaceChildren();
    table.tBodies[0].replaceChildren();
    addRow(table.tHead, "th", [chart.x_label, ...chart.series]);
    for (const x of xs) {
      const ys = chart.series.map((name) => rows.find((r) => r.x === x && r.series === name)?.y);
      addRow(table.tBodies[0], "td", [x, ...ys].map(show));
    }
  }

  async function start(explorer) {
    const chart = JSON.parse(explorer.querySelector("script").textContent);
    const sliders = [...explorer.querySelectorAll("input")];
    explorer.querySelector(".explorer-live").hidden = false;
    const options = { actions: false, renderer: "svg", mode: "vega-lite" };
    const box = explorer.querySelector(".explorer-chart");
    const { view } = await vegaEmbed(box, chart.spec, options);
    // Vega measures its box only when the window changes, before the sidebars have settled.
    new ResizeObserver(() => box.clientWidth && view.width(box.clientWidth).runAsync()).observe(box);

    // A finger cannot hover, so a tap or a click writes the value below the chart.
    const picked = explorer.querySelector(".explorer-picked");
    const invitation = picked.textContent;
    view.addEventListener("click", (_, item) => {
      const { series, x, y } = item?.datum ?? {};
      if (x == null) return;
      picked.textContent = `${series}. ${chart.x_label}: ${show(x)}. ${chart.y_label}: ${show(y)}.`;
    });

    async function update() {
      picked.textContent = invitation;
      const positions = sliders.map((slider) => slider.valueAsNumber);
      sliders.forEach((slider, n) => {
        const text = chart.sliders[n].stops[positions[n]];
        slider.setAttribute("aria-valuetext", text);
        slider.closest("label").querySelector("strong").textContent = text;
        view.signal(`slider${n}`, positions[n]);
      });
      const readout = explorer.querySelector(".explorer-readout");
      if (readout) readout.textContent = chart.readouts[positions.join(",")];
      await view.runAsync();
      fillTable(explorer.querySelector("table"), chart, view);
      explorer.dataset.positions = positions.join(",");
    }

    let queue = update();
    for (const slider of sliders) {
      slider.addEventListener("input", () => {
        queue = queue.then(update);
      });
    }
    await queue;
    explorer.classList.add("ready");
  }

  document.querySelectorAll(".explorer").forEach(start);
})();

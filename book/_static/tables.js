// Say so when a table has columns out of view, or it would look complete without them.
document.querySelectorAll(".table-scroll, .pst-scrollable-table-container").forEach((box) => {
  const cue = Object.assign(document.createElement("p"), { className: "table-cue" });
  cue.textContent = "Scroll the table sideways for more columns →";
  box.before(cue);
  const update = () => cue.toggleAttribute("hidden", box.scrollWidth - box.clientWidth <= 1);
  const observer = new ResizeObserver(update);
  observer.observe(box);
  observer.observe(box.querySelector("table"));
  update();
});

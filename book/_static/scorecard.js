// Filter a scorecard's rows. The address keeps the filters, so a link or Back can restore them.
for (const scorecard of document.querySelectorAll(".scorecard")) {
  const filters = scorecard.querySelector(".scorecard-filters");
  const menus = [...filters.querySelectorAll("select")];
  const search = filters.querySelector("input");
  const controls = [...menus, search];
  const rows = [...scorecard.querySelectorAll("tbody tr")];
  const key = (control) => scorecard.dataset.prefix + control.name;
  // "predicted, all" takes in "predicted, guided" and "predicted, restated" as well.
  const fits = (value, wanted) => [value, `${value.split(",")[0]}, all`, ""].includes(wanted);

  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const named = rows.filter((row) => row.querySelector("code").textContent === search.value);
    for (const row of rows) {
      const text = row.textContent.toLowerCase();
      const isFound = named.length ? named.includes(row) : words.every((word) => text.includes(word));
      row.hidden = !(isFound && menus.every((menu) => fits(row.dataset[menu.name], menu.value)));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    scorecard.querySelector("[role=status]").textContent = `${shown} of ${rows.length} rows.`;
  };

  const restore = () => {
    const asked = new URLSearchParams(location.search);
    for (const control of controls) control.value = asked.get(key(control)) ?? "";
    for (const menu of menus.filter((menu) => menu.selectedIndex < 0)) menu.value = "";
    apply();
  };

  let lastChanged;
  filters.addEventListener("input", ({ target }) => {
    apply();
    const address = new URL(location);
    for (const control of controls) {
      if (control.value) address.searchParams.set(key(control), control.value);
      else address.searchParams.delete(key(control));
    }
    // Each choice is a step for Back, but the letters of one search are a single step.
    const isTyping = target === search && lastChanged === search;
    history[isTyping ? "replaceState" : "pushState"](null, "", address);
    lastChanged = target;
  });
  filters.hidden = false;
  restore();
  addEventListener("popstate", restore);
  addEventListener("pageshow", restore);
  if (!location.hash && controls.some((control) => control.value)) {
    addEventListener("load", () => scorecard.scrollIntoView());
  }
}

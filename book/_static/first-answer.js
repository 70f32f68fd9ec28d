// Menus choose one plan from a grid that the library computed. Nothing is modelled here.
document.querySelectorAll(".first-answer").forEach((box) => {
  const grid = JSON.parse(box.querySelector("script").textContent);
  const menus = [...box.querySelectorAll("select")];
  const [mirror, distance] = grid.mirror_and_distance.map((place) => menus[place]);
  const scenario = box.querySelector(".first-answer-scenario");
  const button = box.querySelector("button");

  const unpack = (part) => (Array.isArray(part) ? part.map(unpack) : grid.texts[part]);
  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

  function row(tag, cells) {
    const made = document.createElement("tr");
    made.append(...cells.map((text) => element(tag, text)));
    return made;
  }

  function update() {
    distance.disabled = mirror.selectedIndex === 0;
    const key = menus.map((menu) => (menu.disabled ? 0 : menu.selectedIndex)).join("");
    const parts = unpack(grid.answers[key]);
    const answer = Object.fromEntries(grid.parts.map((name, place) => [name, parts[place]]));
    for (const name of ["doubts", "notes"]) {
      const items = answer[name].map((text) => element("li", text));
      box.querySelector(`.first-answer-${name}`).replaceChildren(...items);
    }
    box.querySelector(".first-answer-advice").textContent = answer.advice.join(" ");
    const [headings = [], ...rows] = answer.rows;
    box.querySelector(".table-scroll").hidden = rows.length === 0;
    box.querySelector("thead").replaceChildren(row("th", headings.map((text) => text || "Case")));
    box.querySelector("tbody").replaceChildren(...rows.map((cells) => row("td", cells)));
    scenario.textContent = answer.scenario.join("\n");
    button.textContent = "Copy the scenario";
  }

  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(scenario);
    try {
      await navigator.clipboard.writeText(`${scenario.textContent}\n`);
      button.textContent = "Copied";
    } catch {
      // A page that is not served securely has no clipboard, so the text is left selected.
      button.textContent = "Selected: now press Ctrl+C";
    }
  });
  for (const menu of menus) {
    menu.disabled = false;
    menu.addEventListener("change", update);
  }
  button.hidden = false;
  update();
});

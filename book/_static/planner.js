// The planner's form. It holds the reader's values and files, and shows what the library answers.
(() => {
  const box = document.querySelector(".planner");
  const part = (name) => box.querySelector(`.planner-${name}`);
  const settings = JSON.parse(box.querySelector("script").textContent);
  const form = box.querySelector("form");
  const bar = box.querySelector("progress");
  const fields = [...form.querySelectorAll("[name]")];
  const engine = new globalThis.PlannerEngine(settings);
  const chosen = { reports: [], scenario: [] };
  const isHardware = ({ name }) => /\.toml$/i.test(name);
  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const allFiles = () => [...chosen.scenario, ...chosen.reports];
  const scenarioName = () => chosen.scenario.find((each) => !isHardware(each))?.name ?? null;
  const hardwareName = () => chosen.scenario.find(isHardware)?.name ?? null;
  const valueOfField = (key) => form.elements.namedItem(key).value;
  let running;
  let edits = 0;

  // The values follow the #, which a browser never sends. Names from the reports are left out.
  const shared = fields.filter(({ name }) => name !== "select");
  const isFilled = (field) => (field.options ? field.selectedIndex : field.value);

  function writeAddress() {
    const isInUse = (field) => !(scenarioName() && field.closest(".planner-site"));
    const filled = shared.filter(isInUse).filter(isFilled);
    const values = new URLSearchParams(filled.map(({ name, value }) => [name, value]));
    history.replaceState(null, "", `${location.pathname}${filled.length ? `#${values}` : ""}`);
  }

  function readAddress() {
    if (location.hash.includes("=")) fill(new URLSearchParams(location.hash.slice(1)));
    else if (shared.some(isFilled)) writeAddress(); // A link to a section must not cost the values.
  }

  function fill(values) {
    for (const field of shared) {
      const usual = field.options?.[0].value ?? "";
      const value = values.get(field.name) ?? usual;
      // A choice that the menu lacks is kept, so that the library can say what is wrong with it.
      if (field.options && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value, value));
      }
      field.value = value;
      if (value !== usual) field.closest("details")?.setAttribute("open", "");
    }
    edited();
  }

  function scenarioText() {
    const sections = new Map([["", []]]);
    for (const { name, value } of part("site").querySelectorAll("[name]")) {
      const text = ((name === "hardware" && hardwareName()) || value).trim();
      if (!text) continue;
      const [key, section = ""] = name.split(".").reverse();
      // A JSON string is also a YAML string, so no typed character can change the file's layout.
      const line = `${key}: ${/^\w[\w.,-]*$/.test(text) ? text : JSON.stringify(text)}\n`;
      sections.set(section, [...(sections.get(section) ?? []), section ? `  ${line}` : line]);
    }
    return [...sections].map(([name, lines]) => (name && `${name}:\n`) + lines.join("")).join("");
  }

  function offer(kind, name, text) {
    const link = box.querySelector(`[data-download="${kind}"]`);
    URL.revokeObjectURL(link.href);
    link.download = name;
    link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  }

  function edited() {
    edits += 1;
    const commands = ["plan", ...(chosen.reports.length ? ["capacity"] : [])]
      .map((question) => `#   ${commandFor(question).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ")}\n`)
      .join("");
    offer("scenario", "scenario.yml", `# For the page's answers, run:\n${commands}${scenarioText()}`);
    part("stale").hidden = false;
  }

  function clearFaults() {
    for (const fault of box.querySelectorAll(".planner-fault")) fault.replaceChildren();
    for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  }

  function showFault(key, ...message) {
    const isInFile = key === "hardware" ? chosen.scenario.length : scenarioName();
    const place = isInFile && form.elements.namedItem(key)?.closest(".planner-site") ? "scenario" : key;
    const field = document.getElementById(`field-${place}`);
    document.getElementById(`fault-${field ? place : "other"}`).replaceChildren(...message);
    if (!field) return;
    field.ariaInvalid = "true";
    field.closest("details")?.setAttribute("open", "");
    field.focus();
  }

  function quoted(word) {
    if (/^[\w./=-]+$/.test(word)) return word;
    // Windows knows only double quotes, which are safe everywhere around these characters.
    return /^[\w ().,/=-]+$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
  }

  function commandFor(question, scenario = scenarioName(), reports = chosen.reports) {
    const path = (name) => name.replace(/^-/, "./-");
    const flagged = (flag, words) =>
      words.map((word) => word.trim()).flatMap((word) => (word ? [flag, word] : []));
    const words = [
      path(scenario ?? "scenario.yml"),
      ...flagged("--set", scenario && hardwareName() ? [`hardware=${hardwareName()}`] : []),
      ...reports.flatMap(({ name }) => ["--report", path(name)]),
      ...flagged("--select", valueOfField("select").split(",")),
      ...(question === "plan"
        ? flagged("--change", valueOfField("change").split("\n"))
        : flagged("--growth", [valueOfField("growth")])),
    ];
    return `ziolab ${question} ${words.map(quoted).join(" ")}`;
  }

  function refuseAsTooLarge(file, field) {
    const isReport = field === "reports";
    const command = isReport
      ? commandFor("capacity", scenarioName(), [...chosen.reports, file])
      : commandFor("plan", file.name);
    showFault(
      field,
      `${file.name} was left out, because a browser can take only ` +
        `${settings.mostFileBytes / 1e6} MB of files in all. Install ziolab, ` +
        `${isReport && !scenarioName() ? "download the scenario, " : ""}and run `,
      element("code", command),
      ".",
    );
  }

  // Reports from different folders often share a name, and each of them must be read.
  function unusedName(wanted) {
    let name = wanted === "-" ? "./-" : wanted; // To the library, a bare dash is standard input.
    for (let copy = 2; allFiles().some((each) => each.name === name); copy += 1) {
      name = wanted.replace(/(\.[^.]*)?$/, (ending) => ` (${copy})${ending}`);
    }
    return name;
  }

  function choose(files, fieldOf) {
    clearFaults();
    for (const file of files) {
      const field = fieldOf(file);
      const isReplaced = (old) =>
        field === "scenario"
          ? isHardware(old) === isHardware(file)
          : ["name", "size", "lastModified"].every((key) => old.file[key] === file[key]);
      const kept = chosen[field].filter((old) => !isReplaced(old));
      const others = chosen[field === "scenario" ? "reports" : "scenario"];
      const bytes = [...kept, ...others].reduce((sum, each) => sum + each.file.size, file.size);
      if (bytes > settings.mostFileBytes) {
        refuseAsTooLarge(file, field);
      } else {
        chosen[field] = kept;
        kept.push({ name: unusedName(file.name), file, field });
      }
    }
    listFiles();
    if (files.filter((file) => fieldOf(file) === "scenario" && !isHardware(file)).length > 1) {
      showFault("scenario", `A question takes one scenario, so only ${scenarioName()} was kept.`);
    }
  }

  function listFiles() {
    for (const [field, files] of Object.entries(chosen)) {
      const items = files.map((each) => {
        const item = element("li", `${each.name} `);
        const remove = Object.assign(element("button", "Remove"), { type: "button" });
        remove.ariaLabel = `Remove ${each.name}`;
        remove.addEventListener("click", () => {
          chosen[field] = files.filter((other) => other !== each);
          clearFaults();
          listFiles();
          document.getElementById(`field-${field}`).focus();
        });
        item.append(remove);
        return item;
      });
      document.getElementById(`chosen-${field}`).replaceChildren(...items);
    }
    for (const each of [part("site"), part("scenario")]) each.hidden = Boolean(scenarioName());
    form.elements.namedItem("hardware").disabled = Boolean(hardwareName());
    edited();
    writeAddress();
  }

  async function fillInExample(name) {
    const { values = {}, report } = settings.examples[name] ?? {};
    if (location.hash) history.pushState(null, "", location.href); // Back restores the values.
    part("result").hidden = true;
    Object.assign(chosen, { reports: [], scenario: [] });
    form.reset();
    clearFaults();
    listFiles();
    fill(new URLSearchParams(values));
    writeAddress();
    if (!report) return;
    try {
      choose([new File([await engine.fetched(report.address)], report.name)], () => "reports");
    } catch (error) {
      showFault("reports", error.message);
    }
  }

  function progress(doing, done, total) {
    if (part("status").textContent !== `${doing}…`) part("status").textContent = `${doing}…`;
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  }

  function setRunning(controller) {
    running = controller;
    bar.hidden = part("cancel").hidden = !running;
    for (const button of box.querySelectorAll(".planner-ask")) button.ariaDisabled = Boolean(running);
  }

  function show({ html, downloads }, question) {
    offer("page", `${question}.html`, downloads.page);
    offer("figures", `${question}.json`, downloads.figures);
    part("answer").innerHTML = html; // The library's templates have escaped the reader's text.
    part("result").hidden = false;
    part("answer").querySelector("h2").focus({ preventScroll: true });
    part("result").scrollIntoView({ block: "start" });
  }

  async function ask(button) {
    const question = button.value;
    const request = {
      question,
      form_scenario: scenarioText(),
      scenario: scenarioName(),
      hardware: hardwareName(),
      ...Object.fromEntries(["change", "growth", "select"].map((key) => [key, valueOfField(key)])),
      reports: chosen.reports.map(({ name }) => name),
    };
    const [editsBefore, controller] = [edits, new AbortController()];
    let outcome = "There is no answer yet.";
    clearFaults();
    part("result").hidden = true;
    setRunning(controller);
    part("status").scrollIntoView({ block: "nearest" });
    let reply;
    try {
      reply = await engine.ask({ request, files: allFiles() }, progress, controller.signal);
    } catch (error) {
      if (controller.signal.aborted) outcome = "You cancelled the question.";
      else reply = { error: error.message };
    }
    if (document.activeElement === part("cancel")) button.focus();
    setRunning(undefined);
    part("status").textContent = reply?.html ? "The answer is below." : outcome;
    part("stale").hidden = edits === editsBefore;
    if (reply?.html) show(reply, question);
    else if (reply) showFault(reply.field, reply.error);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running) ask(event.submitter);
  });
  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    edited();
    writeAddress();
  });
  form.elements.namedItem("growth").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // Enter would press the first button, and a plan has no use for growth.
    form.requestSubmit(form.querySelector("[value=capacity]"));
  });
  part("cancel").addEventListener("click", () => running?.abort());
  for (const field of Object.keys(chosen)) {
    document.getElementById(`field-${field}`).addEventListener("change", ({ target }) => {
      choose([...target.files], () => field);
      target.value = ""; // The list below it shows what was chosen.
    });
  }
  for (const button of box.querySelectorAll("[data-example]")) {
    button.addEventListener("click", () => fillInExample(button.dataset.example));
  }
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event) || event.target.type === "file") return;
    event.preventDefault();
    const isScenario = ({ name }) => /\.(ya?ml(\.txt)?|toml)$/i.test(name);
    choose([...event.dataTransfer.files], (file) => (isScenario(file) ? "scenario" : "reports"));
    part("files").scrollIntoView({ block: "nearest" });
  });
  addEventListener("hashchange", readAddress);
  edited();
  readAddress();
  form.hidden = false;
})();

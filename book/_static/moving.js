// Plays scenes that the library computed. Every time comes from the scene; nothing is modelled here.
function startMovingPicture(root) {
  const picture = JSON.parse(root.querySelector("script").textContent);
  const find = (selector) => root.querySelector(selector);
  const form = find("form");
  const slider = find("[name=time]");
  const stage = find(".moving-stage");
  const clamp = (share) => Math.min(Math.max(share, 0), 1);
  const between = (from, to, share) => from + (to - from) * clamp(share);
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

  function add(parent, tag, attributes = {}, text = "") {
    const child = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
    child.textContent = text;
    return set(child, attributes);
  }

  function set(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  // Each view lays out a scene, and returns its events and a function that draws one moment.
  function timelines(scene) {
    const percent = (us) => `${(100 * us) / scene.length_us}%`;
    const painted = (kind, place = "") => ({
      class: `moving-bar ${picture.key[kind].pattern}`,
      style: `background-color: ${picture.key[kind].colour}; ${place}`,
    });
    stage.replaceChildren();
    for (const panel of scene.panels) {
      add(stage, "p", { class: "moving-panel" }, `${panel.title}: ${panel.total}`);
      panel.lanes.forEach((name, lane) => {
        const row = add(stage, "div", { class: "moving-lane" });
        add(row, "span", {}, name);
        const track = add(row, "div");
        for (const layer of ["moving-ahead", "moving-past"]) {
          const bars = add(track, "div", { class: layer });
          for (const [, start, end, kind] of panel.bars.filter((bar) => bar[0] === lane)) {
            add(bars, "i", painted(kind, `left: ${percent(start)}; width: ${percent(end - start)}`));
          }
        }
      });
    }
    const axis = add(stage, "div", { class: "moving-lane moving-axis" });
    add(axis, "span", {}, "µs");
    const ticks = add(axis, "div");
    for (const us of scene.ticks_us) {
      add(ticks, "span", { style: `left: ${percent(us)}` }, us.toLocaleString("en-GB"));
    }
    const bars = scene.panels.flatMap((panel) => panel.bars);
    const key = add(stage, "p", { class: "moving-key" });
    for (const kind of new Set(bars.map((bar) => bar[3]))) {
      const entry = add(key, "span");
      add(entry, "i", painted(kind));
      entry.append(picture.key[kind].name);
    }

    function draw(now) {
      stage.style.setProperty("--now", percent(now));
      const states = scene.panels.map((panel) => {
        const active = panel.bars.filter(([, start, end]) => start <= now && now < end);
        const names = new Set(active.map((bar) => picture.key[bar[3]].name));
        const idle = now >= panel.end_us ? "Done" : "Waiting";
        return `${panel.title}: ${[...names].join("; ") || idle}.`;
      });
      return states.join(" ");
    }
    const events = bars.flatMap(([, start, end]) => [start, end]);
    return { draw, events, seconds: 6, pose: scene.length_us };
  }

  const MIRROR_X = [140, 148, 187, 226, 265, 304];

  function log(scene) {
    const mirrorX = MIRROR_X[scene.mirror_stop];
    const diskX = (disk) => 4 + (124 * (disk + 0.5)) / scene.disks;
    const ends = (route) => {
      if (route === "copy") return [128, 202, mirrorX, 202];
      if (route === "direct") return [104, 98, mirrorX + 46, 172];
      return [diskX(route), 98, diskX(route), 184];
    };
    const [wires, disks, dots, packets] = [".wires", ".disks", ".commits", ".packets"].map(find);
    for (const group of [wires, disks, dots]) group.replaceChildren();
    for (const route of scene.wires) {
      const [x1, y1, x2, y2] = ends(route);
      add(wires, "line", { x1, y1, x2, y2 });
    }
    for (let disk = 0; disk < scene.disks; disk++) {
      add(disks, "rect", { x: diskX(disk) - 12, y: 180, width: 24, height: 24, rx: 5 });
    }
    set(find(".mirror"), { transform: `translate(${mirrorX})` });
    find(".mirror").classList.toggle("absent", !scene.mirror_stop);
    find(".distance").textContent = scene.distance;
    const seats = new Map();
    const commits = scene.commits.map(([arrival, write]) => {
      const seat = seats.get(write) ?? 0;
      seats.set(write, seat + 1);
      return { arrival, seat, write: scene.writes[write], dot: add(dots, "circle", { r: 5 }) };
    });

    function place({ arrival, seat, write: [start, end] }, now) {
      const queued = [146 + 13 * (seat % 19), 60 + 13 * Math.floor(seat / 19)];
      const seated = [14 + 13 * (seat % 9), 60 + 13 * Math.floor(seat / 9)];
      const slide = (from, to, share) => from.map((value, n) => between(value, to[n], share));
      // A commit glides in just before it arrives, so that it is in its place on time.
      const first = start > arrival ? queued : seated;
      if (now < arrival) return ["coming", slide([406, first[1]], first, 1 - (arrival - now) / 150)];
      if (now < start) return ["waiting", queued];
      if (now < end) return ["writing", slide(first, seated, (now - start) / 25)];
      const rising = slide(seated, [112 + 13 * seat, 11], (now - end) / 80);
      return ["free", [rising[0] + Math.max(now - end - 80, 0) * 0.6, rising[1]]];
    }

    function draw(now) {
      const counts = { waiting: 0, writing: 0 };
      for (const commit of commits) {
        const [state, [cx, cy]] = place(commit, now);
        set(commit.dot, { cx, cy, class: state });
        counts[state] += 1;
      }
      packets.replaceChildren();
      const write = scene.writes.find(([start, end]) => start <= now && now < end);
      const share = write && (now - write[0]) / (write[1] - write[0]);
      for (const [route, leave, arrive, depart, back] of write ? scene.legs[write[2]] : []) {
        if (share < leave || share > back) continue;
        const isAnswer = share > depart;
        const far = isAnswer ? (back - share) / (back - depart) : (share - leave) / (arrive - leave);
        const [x1, y1, x2, y2] = ends(route);
        const [x, y] = [between(x1, x2, far) - 7, between(y1, y2, far) - 7];
        add(packets, "rect", { x, y, width: 14, height: 14, class: isAnswer ? "answer" : "data" });
      }
      if (!write) return "The log writer is idle.";
      const carried = `A write is carrying ${counted(counts.writing, "commit")}.`;
      return `${carried} ${counts.waiting || "None"} ${counts.waiting === 1 ? "is" : "are"} waiting for the next.`;
    }
    const events = [...commits.map((commit) => commit.arrival), ...scene.writes.flatMap((write) => write.slice(0, 2))];
    return { draw, events, seconds: 20, pose: scene.pose_us };
  }

  function dragMirror() {
    const [mirror, input] = [find(".mirror"), form.elements.control1];
    mirror.addEventListener("pointerdown", (event) => mirror.setPointerCapture(event.pointerId));
    // Safari and Chromium ignore `touch-action` inside an SVG, and would scroll the page.
    mirror.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    mirror.addEventListener("pointermove", (event) => {
      if (!mirror.hasPointerCapture(event.pointerId)) return;
      const toPicture = find("svg").getScreenCTM().inverse();
      const x = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture).x - 46;
      const gaps = MIRROR_X.map((stop) => Math.abs(stop - x));
      const nearest = gaps.indexOf(Math.min(...gaps), 1);
      if (input.valueAsNumber === Math.max(nearest, 1)) return;
      input.value = Math.max(nearest, 1);
      choose();
    });
  }

  let scene, view, frame;
  let now = 0;
  let isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let isInView = false;

  function show(moment) {
    now = moment;
    const shown = Math.min(now, scene.length_us);
    const clock = `${Math.round(shown).toLocaleString("en-GB")} µs`;
    slider.value = shown;
    slider.setAttribute("aria-valuetext", clock);
    find(".moving-clock").textContent = clock;
    find(".moving-now").textContent = view.draw(shown);
  }

  function run() {
    cancelAnimationFrame(frame);
    find("[name=play]").textContent = isPlaying ? "Pause" : "Play";
    // A screen reader should hear each step, but not every frame.
    find(".moving-now").setAttribute("aria-live", isPlaying ? "off" : "polite");
    let last;
    const tick = (ms) => {
      const next = now + (((ms - (last ?? ms)) / 1000) * scene.length_us) / view.seconds;
      last = ms;
      const pause = (2 * scene.length_us) / view.seconds;
      show(next > scene.length_us + pause ? 0 : next);
      frame = requestAnimationFrame(tick);
    };
    if (isPlaying && isInView) frame = requestAnimationFrame(tick);
  }

  function stopAt(moment) {
    isPlaying = false;
    run();
    show(moment);
  }

  function choose() {
    const positions = picture.controls.map((control, n) => {
      const input = form.elements[`control${n}`];
      if (!control.is_choice) {
        input.setAttribute("aria-valuetext", control.stops[input.value]);
        input.closest("label").querySelector("strong").textContent = control.stops[input.value];
      }
      return input.value;
    });
    scene = picture.scenes[positions.join(",")];
    view = { timelines, log }[picture.view](scene);
    view.events = [0, ...view.events, scene.length_us].filter((us) => us >= 0 && us <= scene.length_us);
    view.events.sort((a, b) => a - b);
    slider.max = scene.length_us;
    find(".moving-notice").textContent = scene.notice;
    show(isPlaying ? 0 : view.pose);
  }

  form.addEventListener("input", choose);
  form.addEventListener("submit", (event) => event.preventDefault());
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  find("[name=step]").addEventListener("click", () => stopAt(view.events.find((us) => us > now) ?? 0));
  find("[name=back]").addEventListener("click", () => stopAt(view.events.findLast((us) => us < now) ?? 0));
  find("[name=play]").addEventListener("click", () => {
    isPlaying = !isPlaying;
    if (isPlaying && now >= scene.length_us) show(0);
    run();
  });
  // The slides and JupyterLab have uses of their own for these keys.
  root.addEventListener("keydown", (event) => /^( |Enter|Arrow)/.test(event.key) && event.stopPropagation());
  if (picture.view === "log") dragMirror();
  const observer = new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    run();
  });
  choose();
  run();
  find(".moving-live").hidden = false;
  root.classList.add("ready");
  observer.observe(stage);
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
  };
}

for (const root of document.querySelectorAll(".moving:not(.ready)")) startMovingPicture(root);

// Start a deck. A phone held upright gets upright slides, since wide ones would be too small to read.
(() => {
  const phone = matchMedia("screen and (max-width: 600px) and (orientation: portrait)");
  // Paper and the speaker's previews show what the room sees.
  const isCopy = /print-pdf|receiver/.test(location.search);

  function shape() {
    const isUpright = phone.matches && !isCopy;
    const [width, height] = isUpright ? [600, 1040] : [1280, 720];
    const root = document.documentElement;
    root.classList.toggle("upright", isUpright);
    root.style.setProperty("--frame-height", `${height}px`);
    return { width, height };
  }

  Reveal.initialize({
    ...shape(),
    margin: 0.02,
    center: false,
    hash: true, // Counted from zero: counting from one makes the speaker's view step back a slide.
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
  });
  // A handout shows every slide, but reveal.js still hides all but one from a screen reader.
  Reveal.on("pdf-ready", () => {
    for (const slide of document.querySelectorAll("section")) slide.removeAttribute("aria-hidden");
  });
  // The speaker's view is reveal.js's own window, which reports to the deck that opened it.
  addEventListener("message", ({ source, data }) => {
    if (isCopy || !/"namespace":"reveal-notes".*"type":"connected"/.test(data)) return;
    const notes = source.document.querySelector("#speaker-controls");
    source.document.head.insertAdjacentHTML(
      "beforeend",
      `<meta name="viewport" content="width=device-width, initial-scale=1">
      <style>
        #speaker-controls { box-sizing: border-box; overflow-wrap: anywhere; }
        @media (max-width: 600px) {
          #upcoming-slide, #speaker-layout { display: none; }
          body #current-slide { width: 100% !important; height: 32% !important; padding: 0; }
          body #speaker-controls { top: 32% !important; width: 100% !important; height: 68% !important; }
        }
      </style>`,
    );
    Reveal.on("slidechanged", () => notes.scrollTo(0, 0));
  });
  phone.addEventListener("change", () => Reveal.configure(shape()));
})();

// Sphinx's usual weights, with a chapter first if its title has the word, and the library last.
var INSTALLING = ["instal", "setup", "pip", "conda", "download"]; // The stems of these words.
// biome-ignore lint/correctness/noUnusedVariables: Sphinx's own script reads it.
var Scorer = {
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
  score: ([page, title, anchor, , score]) => {
    if (/reference\/(api$|library\/)/.test(page)) return score - 100;
    const stems = (text) => splitQuery(text.toLowerCase()).map((word) => new Stemmer().stemWord(word));
    const asked = stems(new URLSearchParams(location.search).get("q") ?? "");
    const isNamed = !anchor && asked.every((stem) => stems(title).includes(stem));
    if (page === "book/run-this-book" && asked.some((stem) => INSTALLING.includes(stem))) return score + 300;
    if (!isNamed || page.includes("reference/") || page.includes("labs/")) return score;
    return score + (page.startsWith("studies/") ? 200 : 100);
  },
};

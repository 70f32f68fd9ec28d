// Sphinx's usual weights, with a chapter first if its title has the word, and the library last.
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
    return page.startsWith("studies/") && isNamed ? score + 200 : score;
  },
};

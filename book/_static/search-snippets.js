// Sphinx would quote a page's menus and code beside a search result. Quote its prose instead.
Search.htmlToText = (html, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = (anchor && page.getElementById(anchor.slice(1))?.closest("section")) || page;
  const paragraphs = [...part.querySelectorAll("article p:not(summary p)")];
  return paragraphs.map((paragraph) => paragraph.textContent).join(" ");
};

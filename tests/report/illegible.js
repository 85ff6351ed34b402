// Unfolds the page, and lists each number, formula or label that is broken, out of sight or too small.
(() => {
  document.querySelectorAll("details").forEach(part => { part.open = true; });
  const faults = [], edge = document.documentElement.clientWidth;
  const fault = (kind, element, text = element.textContent) =>
    faults.push(`${kind}: ${text.slice(0, 60)} (${element.closest("article")?.querySelector(".anchor")?.id})`);
  if (document.documentElement.scrollWidth > edge) fault("the page is too wide", document.body);
  for (const frame of document.querySelectorAll(".scroll, .line > div, pre"))
    if (frame.scrollWidth > frame.clientWidth + 2) fault(`clipped by ${frame.scrollWidth - frame.clientWidth} px`, frame);
  for (const formula of document.querySelectorAll("math")) {
    if (formula.getBoundingClientRect().right > edge) fault("off the page", formula);
    if (formula.childElementCount > 1) fault("Firefox may break it anywhere", formula);
    if (formula.matches("p > *, .inline > *") && !/^(inline|math)/.test(getComputedStyle(formula).display))
      fault("on a line of its own", formula);
  }
  for (const label of document.querySelectorAll("math, .node a, td"))
    if (parseFloat(getComputedStyle(label).fontSize) < (label.matches("math") ? 8 : 11)) fault("too small", label);
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.length < 2 || text.parentElement.closest("math, style, .typed, code, .long")) continue;
    // A number longer than a phone's line has to break.
    for (const number of text.data.matchAll(/(?<![\w.,])\d[\d.,]*(e[-+]\d+|\/\d+|\d)/g)) {
      range.setStart(text, number.index);
      range.setEnd(text, number.index + number[0].length);
      const lines = new Set([...range.getClientRects()].filter(box => box.width).map(box => Math.round(box.top)));
      if (lines.size > 1 && number[0].length <= 24) fault("broken", text.parentElement, number[0]);
    }
  }
  return faults;
})()

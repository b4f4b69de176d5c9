const FORMULA_TAGS = /^(math|mjx-container)$/;

const getTagName = (element: Element): string => element.localName.toLowerCase().replace(/^\w+:/, "");
const groupOperand = (text = ""): string => (/^(\d+|.)$/u.test(text) ? text : `{${text}}`);

function convertToLatex(element: Element): string {
  const parts = [...element.children].map(convertToLatex);
  const [first = "", second = "", third = ""] = parts;
  switch (getTagName(element)) {
    case "annotation":
    case "annotation-xml":
    case "mphantom":
      return "";
    case "mspace":
      return " ";
    case "mfrac":
      return `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "msup":
    case "mover":
      return `${groupOperand(first)}^${groupOperand(second)} `;
    case "msub":
    case "munder":
      return `${groupOperand(first)}_${groupOperand(second)} `;
    case "msubsup":
    case "munderover":
      return `${groupOperand(first)}_${groupOperand(second)}^${groupOperand(third)} `;
    case "mfenced":
      return (element.getAttribute("open") ?? "(") + parts.join(", ") + (element.getAttribute("close") ?? ")");
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "mtext":
      return `\\text{${element.textContent}}`;
    default:
      // U+2061 to U+2064 are invisible operators.
      return parts.length > 0 ? parts.join("") : (element.textContent ?? "").trim().replace(/[\u2061-\u2064]/g, " ");
  }
}

function formatFormula(latex: string): string {
  const content = latex
    .replace(/\s+/g, " ")
    .replace(/ (?=\})/g, "")
    .trim();
  return content && `\\(${content.replace(/^\{\\(?:display|text)style (.*)\}$/, "$1")}\\)`;
}

export const isFormulaScript = (element: Element): boolean => /^math\/tex/.test(element.getAttribute("type") ?? "");

/** Returns `element` as LaTeX if it is MathML, or a KaTeX, MathJax or MediaWiki wrapper with a rendered duplicate. */
export function readFormula(element: Element, className: string): string | undefined {
  const name = getTagName(element);
  if (name === "script") return isFormulaScript(element) ? formatFormula(element.textContent ?? "") : undefined;
  if (!FORMULA_TAGS.test(name) && !/(^|\s)(katex|mwe-math-element)(\s|$)/.test(className)) return undefined;
  const math = name === "math" ? element : element.querySelector("math");
  if (!math) return undefined;
  const source = math.querySelector("annotation[encoding='application/x-tex']")?.textContent;
  return formatFormula(source || convertToLatex(math));
}

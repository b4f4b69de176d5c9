import type { DocxStyles } from "./docx-styles.ts";
import { formatCheckbox } from "./list-item.ts";
import { formatEquation } from "./office-math.ts";
import { getToggle, getValue } from "./office-package.ts";
import type { TextRun, TextStyle } from "./office-text.ts";
import { findChild, getText, listChildren, type XmlElement } from "./xml.ts";

/** Properties, tracked deletions, phonetic guides and the second copy of a drawing. */
export const SKIPPED_ELEMENT = /Pr$|^(del|moveFrom|rt|Fallback)$/;
const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** The Symbol font displays "5 mg" as "5 μg". */
const SYMBOL_FONT_CODES = "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY-£°±³´¸¹»®";
const SYMBOL_FONT_GLYPHS = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ−≤°±≥×÷≠≈→";
const DINGBATS = new Map(
  Object.entries({
    "Wingdings FE": formatCheckbox(true),
    "Wingdings FD": formatCheckbox(true),
    "Wingdings 78": formatCheckbox(true),
    "Wingdings 6F": formatCheckbox(false),
    "Wingdings A8": formatCheckbox(false),
    "Wingdings FC": "✓",
    "Wingdings FB": "✗",
    "Wingdings 2 52": formatCheckbox(true),
    "Wingdings 2 A3": formatCheckbox(false),
  }),
);

/** Word stores the codes of a symbol font either unchanged or offset into the private use area. */
function decodeSymbol(font: string | undefined, charCode: number): string {
  const code = charCode & 0xff;
  if (font !== "Symbol") return DINGBATS.get(`${font} ${code.toString(16).toUpperCase()}`) ?? " ";
  const character = String.fromCharCode(code);
  return SYMBOL_FONT_GLYPHS[SYMBOL_FONT_CODES.indexOf(character)] ?? (code < 0x80 ? character : " ");
}

function readRunText(element: XmlElement, run: XmlElement): string {
  const font = findChild(run, "rPr", "rFonts")?.attributes.ascii;
  if (!font || !/^(Symbol|Wingdings( \d)?)$/.test(font)) return getText(element);
  return getText(element).replace(/[!-\xff\uf020-\uf0ff]/g, (character) => decodeSymbol(font, character.charCodeAt(0)));
}

function readFormField(field: XmlElement): string {
  const checkbox = findChild(field, "checkBox");
  if (checkbox) return formatCheckbox(getToggle(checkbox, "checked") ?? getToggle(checkbox, "default") ?? false);
  const list = findChild(field, "ddList");
  return (
    getValue(listChildren(list, "listEntry")[Number(getValue(list, "result") ?? getValue(list, "default") ?? 0)]) ?? ""
  );
}

/** Returns undefined for an element whose text is that of its children. */
function readLeafText(element: XmlElement, parent: XmlElement): string | undefined {
  const { name, attributes } = element;
  if (name === "t") return readRunText(element, parent);
  if (name === "oMath" || name === "oMathPara") return formatEquation(element);
  if (name === "ffData") return readFormField(element);
  if (name === "sym") return decodeSymbol(attributes.font, Number.parseInt(attributes.char ?? "", 16));
  if (name !== "sdt") return CHARACTERS.get(name);
  const checkbox = findChild(element, "sdtPr", "checkbox");
  if (checkbox) return formatCheckbox(getToggle(checkbox, "checked") ?? false);
  return getToggle(findChild(element, "sdtPr"), "showingPlcHdr") ? "" : undefined;
}

/** `readAnchor` is called for each text box and note reference, and returns the text that marks its position. */
export function readRuns(
  paragraph: XmlElement,
  styles: DocxStyles,
  readAnchor: (anchor: XmlElement) => string,
): TextRun[] {
  const runs: TextRun[] = [];
  const visitChildren = (parent: XmlElement, style: TextStyle): void => {
    for (const element of parent.children) {
      if (typeof element === "string" || SKIPPED_ELEMENT.test(element.name)) continue;
      const text = readLeafText(element, parent);
      if (text !== undefined) runs.push({ text, ...style });
      else if (element.name === "r") visitChildren(element, styles.getRunStyle(element, paragraph));
      else if (!/^(txbxContent|(foot|end)noteReference)$/.test(element.name)) visitChildren(element, style);
      else if (!style.isOmitted) runs.push({ text: readAnchor(element), isBold: style.isBold });
    }
  };
  visitChildren(paragraph, {});
  return runs;
}

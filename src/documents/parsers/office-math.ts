import { getValue } from "./office-package.ts";
import { findChild, getText, listChildren, type XmlElement } from "./xml.ts";

export const groupOperand = (text: string): string =>
  /^([-−]?\d+([.,]\d+)?|\p{L}|\([^()]*\)|)$/u.test(text) ? text : `(${text})`;

const groupBase = (text: string): string => (text.includes("/") ? groupOperand(text) : text);

/** Writes an Office Math equation on one line, as in `(a+b)/2` or `10^7`, so that its figures can be verified. */
export function formatEquation(element: XmlElement | undefined): string {
  if (!element || element.name.endsWith("Pr") || element.name === "del") return "";
  const formatPart = (name: string): string => formatEquation(findChild(element, name));
  const formatParts = (name: string): string[] => listChildren(element, name).map(formatEquation);
  const formatScript = (prefix: string, name: string): string => {
    const script = formatPart(name);
    return script && prefix + groupOperand(script);
  };
  const formatScripts = (): string => formatScript("_", "sub") + formatScript("^", "sup");
  const getProperty = (name: string): string | undefined => getValue(element, `${element.name}Pr`, name);
  switch (element.name) {
    case "t":
      return getText(element);
    case "f": {
      const [numerator, denominator] = [groupOperand(formatPart("num")), groupOperand(formatPart("den"))];
      // The spaces keep the mixed number 1½ from becoming 11/2.
      return ` ${numerator}${getProperty("type") === "noBar" ? "¦" : "/"}${denominator} `;
    }
    case "sSub":
    case "sSup":
    case "sSubSup":
      return `${groupBase(formatPart("e"))}${formatScripts()} `;
    case "sPre":
      return `${formatScripts()} ${formatPart("e")}`;
    case "rad": {
      const [degree, radicand] = [formatPart("deg"), formatPart("e")];
      return degree ? `(${radicand})^(1/${groupOperand(degree)})` : `√(${radicand})`;
    }
    case "d":
      return (
        (getProperty("begChr") ?? "(") +
        formatParts("e")
          .join(getProperty("sepChr") ?? "|")
          .trim() +
        (getProperty("endChr") ?? ")")
      );
    case "nary":
      return `${getProperty("chr") ?? "∫"}${formatScripts()} ${formatPart("e")}`;
    case "func":
      return `${formatPart("fName")} ${formatPart("e")}`;
    case "limLow":
    case "limUpp":
      return formatPart("e") + formatScript(element.name === "limLow" ? "_" : "^", "lim");
    case "acc":
      return groupOperand(formatPart("e")) + (getProperty("chr") ?? "\u0302");
    case "bar":
      return `${groupOperand(formatPart("e"))}\u0305`;
    case "m":
      return formatParts("mr").join("; ");
    case "mr":
    case "eqArr":
      return formatParts("e").join(element.name === "mr" ? ", " : "; ");
    case "oMathPara":
      return formatParts("oMath").join("; ");
    default:
      return listChildren(element)
        .map(formatEquation)
        .join("")
        .replace(/ +(?=[ ,.;)])/g, "")
        .trim();
  }
}

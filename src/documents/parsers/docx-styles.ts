import { getToggle, getValue } from "./office-package.ts";
import { parseScript, type TextStyle } from "./office-text.ts";
import { findChild, listChildren, type XmlElement } from "./xml.ts";

const MAX_INHERITANCE_DEPTH = 20;
/** Outline level 9 is body text. */
const BODY_OUTLINE_LEVEL = 9;

/** Resolves the properties that paragraphs, runs and tables inherit from their styles. */
export class DocxStyles {
  private readonly styles: Map<string | undefined, XmlElement>;
  private readonly chains = new Map<string, XmlElement[]>();

  constructor(styles: XmlElement[]) {
    this.styles = new Map(styles.map((style) => [style.attributes.styleId, style]));
  }

  /** Returns the style and its ancestors, nearest first. */
  private listChain(styleId: string | undefined): XmlElement[] {
    if (!styleId) return [];
    return this.chains.getOrInsertComputed(styleId, () => {
      const chain: XmlElement[] = [];
      let style = this.styles.get(styleId);
      while (style && chain.push(style) < MAX_INHERITANCE_DEPTH)
        style = this.styles.get(getValue(style, "basedOn") ?? "");
      return chain;
    });
  }

  getStyleValue(styleId: string | undefined, ...path: string[]): string | undefined {
    return this.listChain(styleId).reduce<string | undefined>(
      (value, style) => value ?? getValue(style, ...path),
      undefined,
    );
  }

  getParagraphValue(paragraph: XmlElement, ...path: string[]): string | undefined {
    return (
      getValue(paragraph, "pPr", ...path) ?? this.getStyleValue(getValue(paragraph, "pPr", "pStyle"), "pPr", ...path)
    );
  }

  /** Built-in styles have English names in every language, unlike their IDs. */
  private getStyleName(paragraph: XmlElement): string {
    const styleId = getValue(paragraph, "pPr", "pStyle");
    return this.getStyleValue(styleId, "name") ?? styleId ?? "";
  }

  getHeadingLevel(paragraph: XmlElement): number | undefined {
    const level = /^heading ?([1-9])$/i.exec(this.getStyleName(paragraph))?.[1];
    const outlineLevel = Number(this.getParagraphValue(paragraph, "outlineLvl") ?? (level && Number(level) - 1));
    return outlineLevel < BODY_OUTLINE_LEVEL ? outlineLevel + 1 : undefined;
  }

  isCode(paragraph: XmlElement): boolean {
    return /^(source ?code|code|html ?preformatted)$/i.test(this.getStyleName(paragraph));
  }

  getRunStyle(run: XmlElement, paragraph: XmlElement): TextStyle {
    const styles = [
      ...this.listChain(getValue(run, "rPr", "rStyle")),
      ...this.listChain(getValue(paragraph, "pPr", "pStyle")),
    ];
    const propertySets = [run, ...styles].flatMap((source) => findChild(source, "rPr") ?? []);
    if (propertySets.length === 0) return {};
    const findProperties = (name: string): XmlElement | undefined => propertySets.find((set) => findChild(set, name));
    const isSet = (name: string): boolean => getToggle(findProperties(name), name) ?? false;
    return {
      isBold: isSet("b"),
      isOmitted: isSet("strike") || isSet("dstrike") || isSet("vanish"),
      script: parseScript(getValue(findProperties("vertAlign"), "vertAlign")),
    };
  }

  /** Word enables the first row's formatting by default, so it marks a header only if the table's style has some. */
  hasStyledFirstRow(table: XmlElement): boolean {
    const { firstRow, val = "0" } = findChild(table, "tblPr", "tblLook")?.attributes ?? {};
    const isEnabled = firstRow ? /^(1|true)$/.test(firstRow) : (Number.parseInt(val, 16) & 0x20) !== 0;
    return (
      isEnabled &&
      this.listChain(getValue(table, "tblPr", "tblStyle")).some((style) =>
        listChildren(style, "tblStylePr").some(({ attributes }) => attributes.type === "firstRow"),
      )
    );
  }
}

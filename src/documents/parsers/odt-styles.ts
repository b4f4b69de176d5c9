import { formatCounter, getScriptOfOffset, type TextStyle } from "./office-text.ts";
import { findChild, listChildren, type XmlElement } from "./xml.ts";

const MAX_INHERITANCE_DEPTH = 20;

/** The text styles and list styles of an OpenDocument file. */
export class OdtStyles {
  private readonly styles = new Map<string, XmlElement>();

  addStyle(style: XmlElement): void {
    const { name, family } = style.attributes;
    this.styles.set(style.name === "outline-style" ? style.name : `${family ?? style.name} ${name}`, style);
  }

  /** Returns only the properties that the style or one of its ancestors sets. */
  getTextStyle(family: "paragraph" | "text", name: string | undefined, depth = 0): TextStyle {
    const style = this.styles.get(`${family} ${name}`);
    if (!style || depth === MAX_INHERITANCE_DEPTH) return {};
    const properties = findChild(style, "text-properties")?.attributes ?? {};
    const { "font-weight": weight, "text-line-through-style": strike, "text-position": position } = properties;
    return {
      ...this.getTextStyle(family, style.attributes["parent-style-name"], depth + 1),
      ...(weight && { isBold: weight === "bold" || Number(weight) >= 600 }),
      ...(strike && { isOmitted: strike !== "none" }),
      ...(properties.display === "none" && { isOmitted: true }),
      ...(position && {
        script: getScriptOfOffset(Number.parseFloat(position.replace("super", "1").replace("sub", "-1"))),
      }),
    };
  }

  /** `name` is undefined for the numbering of headings. */
  createCounter(name?: string): OdtListCounter {
    return new OdtListCounter(
      listChildren(this.styles.get(name === undefined ? "outline-style" : `list-style ${name}`)),
    );
  }
}

/** Computes the displayed numbers of one list and its continuations. */
export class OdtListCounter {
  private readonly levels: Map<number, XmlElement["attributes"]>;
  private readonly values = new Map<number, number>();

  constructor(levelStyles: XmlElement[]) {
    this.levels = new Map(levelStyles.map(({ attributes }) => [Number(attributes.level), attributes]));
  }

  /** Counts an item at `level`, which starts at 1. Returns its number, or "" for a bullet. */
  numberItem(level: number, startValue?: string): string {
    const getStart = (index: number): number => Number(this.levels.get(index)?.["start-value"] ?? 1);
    this.values.set(level, Number(startValue ?? (this.values.get(level) ?? getStart(level) - 1) + 1));
    for (const index of this.values.keys()) if (index > level) this.values.delete(index);
    const style = this.levels.get(level);
    if (!style?.["num-format"]) return "";
    const numbers = [...this.levels]
      .filter(
        ([index, other]) =>
          index <= level && index > level - Number(style["display-levels"] ?? 1) && other["num-format"],
      )
      .map(([index, other]) =>
        formatCounter(this.values.getOrInsert(index, getStart(index)), other["num-format"] ?? "1"),
      );
    return `${style["num-prefix"] ?? ""}${numbers.join(".")}${style["num-suffix"] ?? ""}`;
  }
}

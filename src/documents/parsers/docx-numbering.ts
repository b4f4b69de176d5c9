import type { DocxStyles } from "./docx-styles.ts";
import { getToggle, getValue } from "./office-package.ts";
import { formatCounter } from "./office-text.ts";
import { findChild, listChildren, type XmlElement } from "./xml.ts";

const LEVEL_COUNT = 9;
const NUMBER_STYLES = new Map<string | undefined, string>([
  ["decimalZero", "01"],
  ["lowerLetter", "a"],
  ["upperLetter", "A"],
  ["lowerRoman", "i"],
  ["upperRoman", "I"],
]);

interface ListInstance {
  levels: (XmlElement | undefined)[];
  /** Shared by all instances of one abstract list. An entry is undefined until its level is used. */
  counters: (number | undefined)[];
  /** Each applies once, to the first paragraph of its level. */
  startOverrides: (string | undefined)[];
}

const findLevel = (parent: XmlElement | undefined, name: string, level: number): XmlElement | undefined =>
  listChildren(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);

/** Computes the numbers that Word displays, which a file does not store. */
export class DocxNumbering {
  private readonly definitions: Map<string, XmlElement>;
  private readonly styles: DocxStyles;
  private readonly instances = new Map<string, ListInstance>();
  private readonly counters = new Map<XmlElement | undefined, ListInstance["counters"]>();

  /** `definitions` are the `num` and `abstractNum` elements. */
  constructor(definitions: XmlElement[], styles: DocxStyles) {
    this.definitions = new Map(
      definitions.map((element) => [`${element.name} ${element.attributes[`${element.name}Id`]}`, element]),
    );
    this.styles = styles;
  }

  private findAbstractList(listId: string | undefined): XmlElement | undefined {
    return this.definitions.get(`abstractNum ${getValue(this.definitions.get(`num ${listId}`), "abstractNumId")}`);
  }

  private createInstance(listId: string): ListInstance {
    const ownList = this.findAbstractList(listId);
    const linkedListId = this.styles.getStyleValue(getValue(ownList, "numStyleLink"), "pPr", "numPr", "numId");
    const abstractList = this.findAbstractList(linkedListId) ?? ownList;
    const overrides = Array.from({ length: LEVEL_COUNT }, (_, level) =>
      findLevel(this.definitions.get(`num ${listId}`), "lvlOverride", level),
    );
    return {
      levels: overrides.map((override, level) => findChild(override, "lvl") ?? findLevel(abstractList, "lvl", level)),
      counters: this.counters.getOrInsert(abstractList, []),
      startOverrides: overrides.map((override) => getValue(override, "startOverride")),
    };
  }

  /** Counts `paragraph` and returns its level and number, which is "" for a bullet, or undefined if it is in no list. */
  numberParagraph(paragraph: XmlElement): { level: number; number: string } | undefined {
    const listId = this.styles.getParagraphValue(paragraph, "numPr", "numId");
    if (!listId || listId === "0") return undefined;
    const { levels, counters, startOverrides } = this.instances.getOrInsertComputed(listId, (id) =>
      this.createInstance(id),
    );
    const styleId = getValue(paragraph, "pPr", "pStyle");
    const styleLevel = styleId ? levels.findIndex((definition) => getValue(definition, "pStyle") === styleId) : -1;
    const level = Number(
      getValue(paragraph, "pPr", "numPr", "ilvl") ??
        (styleLevel >= 0 ? styleLevel : (this.styles.getParagraphValue(paragraph, "numPr", "ilvl") ?? 0)),
    );
    const definition = levels[level];
    if (!definition) return { level, number: "" };
    for (const [index, other] of levels.entries()) {
      const counter = counters[index];
      if (index > level) {
        if (level < Number(getValue(other, "lvlRestart") ?? index)) counters[index] = undefined;
      } else if (counter === undefined || (index === level && startOverrides[index] !== undefined)) {
        counters[index] = Number(startOverrides[index] ?? getValue(other, "start") ?? 0);
        startOverrides[index] = undefined;
      } else if (index === level) counters[index] = counter + 1;
    }
    if (getValue(definition, "numFmt") === "bullet") return { level, number: "" };
    const number = (getValue(definition, "lvlText") ?? "").replace(/%([1-9])/g, (_, digit) => {
      const format = getValue(levels[digit - 1], "numFmt");
      const style = getToggle(definition, "isLgl") && format !== "decimalZero" ? "1" : NUMBER_STYLES.get(format);
      return format === "none" ? "" : formatCounter(counters[digit - 1] ?? 1, style ?? "1");
    });
    return { level, number };
  }
}

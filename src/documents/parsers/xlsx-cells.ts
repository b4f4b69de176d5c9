import { format, getFormatDateInfo, getFormatFromId, isDateFormat, isValidFormat } from "numfmt";
import { findPartPath, getToggle, getValue, isTrue, type OfficePackage, type Relationship } from "./office-package.ts";
import { joinRuns, parseScript } from "./office-text.ts";
import { findChild, getText, listChildren, type XmlElement } from "./xml.ts";

interface CellStyle {
  /** Undefined for the General format. */
  pattern?: string;
  isBold?: boolean;
  isStruck?: boolean;
}

/** The precision of a spreadsheet. Further digits are binary rounding errors. */
const SIGNIFICANT_DIGITS = 15;
/** Built-in date formats whose patterns depend on an East Asian or Thai locale. */
const LOCAL_DATE_FORMAT_ID = /^(2[7-9]|3[016]|5[0-478]|7[1-4]|81)$/;

const ISO_MIDNIGHT = /(?<=^\d{4}-\d\d-\d\d) 00:00(:00)?$/;

/** Replaces a date pattern by ISO 8601 if it leaves the century, or the order of day and month, open. */
function disambiguateDatePattern(pattern: string): string {
  if (!isDateFormat(pattern)) return pattern;
  const { year, month, day, hours, seconds } = getFormatDateInfo(pattern);
  if (!month || !(year || day) || (/mmm/i.test(pattern) && (!year || /yyyy/i.test(pattern)))) return pattern;
  if (!day) return "mmm yyyy";
  return `yyyy-mm-dd${hours ? " hh:mm" : ""}${hours && seconds ? ":ss" : ""}`;
}

function readStyles(archive: OfficePackage, path: string | undefined): CellStyle[] {
  const [styleSheet] = archive.listElements(path, "styleSheet");
  const listEntries = (name: string): XmlElement[] => listChildren(findChild(styleSheet, name));
  const patterns = new Map(
    listEntries("numFmts").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const fonts = listEntries("fonts");
  return listEntries("cellXfs").map(({ attributes: { numFmtId = "0", fontId } }) => {
    const pattern =
      patterns.get(numFmtId) ??
      (LOCAL_DATE_FORMAT_ID.test(numFmtId) ? "yyyy-mm-dd" : getFormatFromId(Number(numFmtId)));
    const font = fonts[Number(fontId)];
    return {
      pattern:
        pattern && !/^(general|@)$/i.test(pattern) && isValidFormat(pattern)
          ? disambiguateDatePattern(pattern)
          : undefined,
      isBold: getToggle(font, "b"),
      isStruck: getToggle(font, "strike"),
    };
  });
}

/** Reads a shared or inline string, without its phonetic guides. */
function readString(element: XmlElement | undefined): string {
  const runs = listChildren(element, "r").map((run) => ({
    text: getText(findChild(run, "t")),
    isOmitted: getToggle(findChild(run, "rPr"), "strike"),
    script: parseScript(getValue(run, "rPr", "vertAlign")),
  }));
  return (getText(findChild(element, "t")) + joinRuns(runs)).replace(/_x([\da-f]{4})_/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** Turns cells into the text that a spreadsheet displays. */
export class CellFormatter {
  private readonly sharedStrings: string[] = [];
  private readonly styles: CellStyle[];
  private readonly options: { epoch1904: boolean; nbsp: false };

  constructor(archive: OfficePackage, workbook: XmlElement | undefined, relationships: Relationship[]) {
    const stringsPath = findPartPath(relationships, "sharedStrings");
    if (stringsPath && archive.hasEntry(stringsPath))
      for (const element of archive.streamPart(stringsPath, "si")) this.sharedStrings.push(readString(element));
    this.styles = readStyles(archive, findPartPath(relationships, "styles"));
    this.options = { epoch1904: isTrue(findChild(workbook, "workbookPr")?.attributes.date1904), nbsp: false };
  }

  getStyle(cell: XmlElement): CellStyle {
    return this.styles[Number(cell.attributes.s ?? 0)] ?? {};
  }

  formatCell(cell: XmlElement): string {
    const { pattern, isStruck } = this.getStyle(cell);
    const type = cell.attributes.t;
    if (isStruck) return "";
    if (type === "inlineStr") return readString(findChild(cell, "is"));
    const value = getText(findChild(cell, "v"));
    if (value === "") {
      // A library that writes a formula does not compute it.
      const formula = type === "str" ? "" : getText(findChild(cell, "f"));
      return formula && `=${formula}`;
    }
    if (type === "s") return this.sharedStrings[Number(value)] ?? "";
    if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
    if (type === "d") return value.replace(/T00:00:00(\.0+)?Z?$/, "").replace("T", " ");
    const number = Number(value);
    if (type === "str" || !Number.isFinite(number)) return value;
    if (pattern) return format(pattern, number, this.options).replace(ISO_MIDNIGHT, "");
    return String(value.length > SIGNIFICANT_DIGITS ? Number(number.toPrecision(SIGNIFICANT_DIGITS)) : number);
  }
}

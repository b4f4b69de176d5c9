import { mergePatterns } from "../../src/language/registry.ts";
import { capitalizeFirst } from "../../src/text/sanitize.ts";

/** A request for a table: one column per item and one row per attribute. */
export interface Comparison {
  items: string[];
  attributes: string[];
}

const COMPARISON = new RegExp(mergePatterns("comparisons"), "i");
const ATTRIBUTE_SEPARATOR = new RegExp(`,? (?:${mergePatterns("conjunctions")}) |, `, "i");
const ITEM_SEPARATOR = new RegExp(String.raw`,? (?:${mergePatterns("conjunctions")}|with|vs\.?|versus) |, `, "i");
const MAX_CELL_COUNT = 16;
const MAX_ENTRY_WORDS = 5;

const splitList = (text: string, separator: RegExp): string[] =>
  text.split(separator).map((entry) => entry.trim().replace(/^(the|their|its) /i, ""));

/** "Han", "Yuan dynasties" becomes "Han dynasty", "Yuan dynasty". */
function distributeNoun(items: string[]): string[] {
  const [, lastName, plural] = /^(.*\p{Lu}.*) (\p{Ll}+s)$/u.exec(items.at(-1) ?? "") ?? [];
  const names = items.slice(0, -1);
  if (!lastName || !plural || names.some((name) => /(^| )\p{Ll}+$/u.test(name))) return items;
  const noun = plural.replace(/ies$/, "y").replace(/(?<=[cs]h|x|ss)es$|s$/, "");
  return [...names, lastName].map((name) => `${name} ${noun}`);
}

/** Parses a request that names both the items and the attributes, as in "Compare Oslo and Bergen by area and climate". */
export function parseComparison(question: string): Comparison | undefined {
  const { itemList, attributeList } = COMPARISON.exec(question.trim())?.groups ?? {};
  if (!itemList || !attributeList) return undefined;
  const items = distributeNoun(splitList(itemList, ITEM_SEPARATOR));
  const attributes = splitList(attributeList, ATTRIBUTE_SEPARATOR);
  const areEntriesShort = [...items, ...attributes].every(
    (entry) => entry && entry.split(" ").length <= MAX_ENTRY_WORDS,
  );
  const fitsTable = items.length > 1 && attributes.length > 1 && items.length * attributes.length <= MAX_CELL_COUNT;
  return areEntriesShort && fitsTable ? { items, attributes } : undefined;
}

/** One question per cell, row by row. */
export const listCellQuestions = ({ items, attributes }: Comparison): string[] =>
  attributes.flatMap((attribute) => items.map((item) => `What is the ${attribute} of ${item}?`));

export const listItemQueries = ({ items, attributes }: Comparison): string[] =>
  items.map((item) => `${item} ${attributes.join(" ")}`);

export const createTableHeader = ({ items }: Comparison): string[] => ["", ...items.map(capitalizeFirst)];

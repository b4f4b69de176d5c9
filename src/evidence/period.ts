import { extractFigures } from "./figures.ts";

export const extractYears = (text: string): number[] =>
  extractFigures(text).flatMap(({ isYear, values }) => (isYear ? values : []));

/** Whether `text` names the first year of `period`, or a range that contains it all. The models cannot compare dates. */
export function coversPeriod(text: string, period: number[]): boolean {
  if (period.length === 0) return false;
  const years = extractYears(text);
  const [first, last] = [Math.min(...period), Math.max(...period)];
  // A range that ends in the first year, such as "2018 – Jun 2019" for 2019 to 2020, precedes the period.
  const endsAtStart = last > first && new RegExp(String.raw`\d{4} ?(?:[-–—]|to) ?(?:\p{L}+ )?${first}`, "u").test(text);
  const startCount = years.filter((year) => year === first).length - Number(endsAtStart);
  return startCount > 0 || years.some((year, index) => year < first && (years[index + 1] ?? 0) >= last);
}

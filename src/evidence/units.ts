type Unit = [name: RegExp, dimension: string, factor: number];

/** `factor` converts to metres, kilograms, square metres, litres or seconds. */
const UNITS: Unit[] = [
  [/^(m$|met(er|re)|米|メートル)/, "length", 1],
  [/^(km|kilomet|公里|千米)/, "length", 1000],
  [/^(cm|centimet)/, "length", 0.01],
  [/^(mm|millimet)/, "length", 0.001],
  [/^(ft|f[eo]{2}t|英尺)/, "length", 0.3048],
  [/^inch/, "length", 0.0254],
  [/^(mi$|miles?|mph|英里)/, "length", 1609.34],
  [/^(kg|kilo(s|gram)|公斤)/, "mass", 1],
  [/^(g$|grams?)/, "mass", 0.001],
  [/^(lbs?|pounds?)/, "mass", 0.4536],
  [/^(t$|tonn?e?[sn]?$|吨)/, "mass", 1000],
  [/^(oz|ounce)/, "mass", 0.02835],
  [/^(ha$|hectare)/, "area", 10_000],
  [/^acre/, "area", 4046.86],
  [/^(l$|lit(er|re))/, "volume", 1],
  [/^gallon/, "volume", 3.785],
  [/^minute/, "time", 60],
  [/^hour/, "time", 3600],
  [/^day/, "time", 86_400],
  [/^week/, "time", 604_800],
  [/^month/, "time", 2_629_800],
  [/^year/, "time", 31_557_600],
  [/^decade/, "time", 315_576_000],
];

export const findUnit = (word: string): Unit | undefined => UNITS.findLast(([name]) => name.test(word));

export interface Measure {
  /** The currency symbol or minus sign before the figure, or an empty string. */
  sign: string;
  /** The word or symbol after the figure, in lowercase. */
  unit: string;
}

/** True if the unit, currency or temperature sign differs: 47 ft and 47 m, €5 and $5, 40 °C and −40 °C. */
export function hasDifferentMeasure(first: Measure, second: Measure): boolean {
  const areDifferent = <Value>(firstValue: Value, secondValue: Value): boolean =>
    Boolean(firstValue && secondValue) && firstValue !== secondValue;
  const [scale, otherScale] = [first, second].map(({ unit }) => /^°\s?([cf])/.exec(unit)?.[1]);
  if (scale && otherScale) return scale !== otherScale || first.sign !== second.sign;
  return areDifferent(first.sign, second.sign) || areDifferent(findUnit(first.unit), findUnit(second.unit));
}

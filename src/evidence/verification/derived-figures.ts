import type { Figure } from "../figures.ts";
import { findUnit } from "../units.ts";

const isApproximatelyEqual = (value: number, other: number): boolean =>
  Math.abs(value - other) <= Math.abs(other) * 0.02;

function isConverted(claimed: Figure, actual: Figure): boolean {
  const [value = 0, other = 0] = [claimed.values[0], actual.values[0]];
  if (/^(°|degree)/.test(claimed.unit) && /^(°|degree)/.test(actual.unit)) {
    return Math.abs(value - (other * 1.8 + 32)) <= 1 || Math.abs(other - (value * 1.8 + 32)) <= 1;
  }
  const [targetUnit, sourceUnit] = [findUnit(claimed.unit), findUnit(actual.unit)];
  return Boolean(
    targetUnit &&
      sourceUnit &&
      targetUnit !== sourceUnit &&
      targetUnit[1] === sourceUnit[1] &&
      isApproximatelyEqual(value * targetUnit[2], other * sourceUnit[2]),
  );
}

const MAX_OPERANDS = 10;

/** Whether arithmetic on the figures of the closest sentences gives this one. More operands would match by chance. */
export function mayBeDerived(claimed: Figure, sourceFigures: Figure[]): boolean {
  const [value = 0] = claimed.values;
  if (sourceFigures.some((actual) => isConverted(claimed, actual))) return true;
  if (/^(th|st|nd|rd|centur|世纪)/.test(claimed.unit))
    return sourceFigures.some(({ isYear, values: [year = 0] }) => isYear && Math.ceil(year / 100) === value);
  const operands = sourceFigures.slice(0, MAX_OPERANDS);
  const isRatio = /^(%|per|times|prozent)/.test(claimed.unit);
  const sumValues = (figures: Figure[]): number => figures.reduce((total, { values }) => total + (values[0] ?? 0), 0);
  return operands.some((first) =>
    operands.some((second) => {
      const [a = 0, b = 0] = [first.values[0], second.values[0]];
      if (first === second)
        return isRatio
          ? a + value === 100
          : !first.isYear &&
              a !== value &&
              sumValues(operands.filter(({ unit, isYear }) => unit === first.unit && !isYear)) === value;
      if (claimed.isYear && (first.isYear || second.isYear))
        return first.isYear && /^year/.test(second.unit) && Math.abs(a - value) === b;
      if (first.isYear !== second.isYear) return false;
      const results = isRatio && !first.isYear ? [(100 * a) / b, (100 * Math.abs(a - b)) / b, a / b] : [];
      return (
        [a + b, a - b].some((result) => Math.abs(result - value) < 1e-6) ||
        results.some((result) => isApproximatelyEqual(value, result))
      );
    }),
  );
}

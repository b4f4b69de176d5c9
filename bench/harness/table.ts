export const formatPercentage = (part: number, total: number): string =>
  `${((100 * part) / (total || 1)).toFixed(1)}% (${part}/${total})`;

export const formatShare = <Row>(rows: Row[], predicate: (row: Row) => unknown): string =>
  formatPercentage(rows.filter(predicate).length, rows.length);

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

export const computeSum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function printTable(header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

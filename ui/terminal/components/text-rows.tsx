import { Text } from "ink";
import type { ReactNode } from "react";

/** Truncates each of `lines` to one terminal row, so that a screen's height is predictable. */
export function TextRows({ lines }: { lines: string[] }): ReactNode {
  return lines.map((line, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: rows are stateless and identified by index
    <Text key={index} wrap="truncate-end">
      {line || " "}
    </Text>
  ));
}

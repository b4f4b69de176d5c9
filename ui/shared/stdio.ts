import { frontEnd } from "../../graph/index.ts";

const joinSanitizedLines = (lines: string[]): string =>
  lines.map((line) => `${frontEnd.stripControlCharacters(line)}\n`).join("");

export const writeStdoutLines = (lines: string[]): void => void process.stdout.write(joinSanitizedLines(lines));

export const writeStderr = (...lines: string[]): void => void process.stderr.write(joinSanitizedLines(lines));

export const printJson = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);

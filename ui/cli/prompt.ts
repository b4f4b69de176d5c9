import { createInterface } from "node:readline/promises";
import type { Flags } from "../shared/invocation.ts";

export const isInteractive = ({ plain, json, events, quiet }: Flags): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY) &&
  process.env.TERM !== "dumb" &&
  !(plain || json || events || quiet);

/** Repeats `question` until the answer is yes or no. Ctrl+C and Ctrl+D reject with an AbortError. */
export async function askConfirmation(question: string): Promise<boolean> {
  using readline = createInterface({ input: process.stdin, output: process.stdout });
  for (;;) {
    const answer = (await readline.question(`${question} [y/n] `)).trim();
    if (/^(y|yes|n|no)$/i.test(answer)) return /^y/i.test(answer);
  }
}

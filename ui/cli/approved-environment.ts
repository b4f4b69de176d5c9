import { frontEnd } from "../../graph/index.ts";
import type { Flags, Invocation } from "../shared/invocation.ts";
import { writeStderr } from "../shared/stdio.ts";
import { askConfirmation, isInteractive } from "./prompt.ts";

function formatValue(name: string, value: string): string {
  if (/KEY|TOKEN|SECRET|PASSWORD/.test(name)) return "(hidden)";
  if (!value.includes("@")) return frontEnd.truncateText(frontEnd.toSingleLine(value), 200);
  // The parsed host is shown, because user information can hold a password or imitate another host.
  const url = /_(URL|ENDPOINT|PROXY)$/i.test(name) && URL.parse(value.includes("://") ? value : `http://${value}`);
  return frontEnd.truncateText(frontEnd.toSingleLine(url ? `${url.protocol}//(hidden)@${url.host}` : value), 200);
}

export const formatSettings = (settings: Record<string, string>): string[] =>
  Object.entries(settings).map(([name, value]) => `  ${name}=${formatValue(name, value)}`);

/** Loads the shell and `.env`. On a terminal, first asks for any approval that `settingNames` (default: all) need. */
export async function loadApprovedEnvironment(
  flags: Flags,
  settingNames?: string[],
): Promise<Pick<Invocation, "env" | "warnings">> {
  if (settingNames?.length === 0) return { env: process.env, warnings: [] };
  const { inspectEnvFile, listPendingNames, loadEnvironment, saveTrustDecision } = await frontEnd.importEnvFiles();
  const file = isInteractive(flags) ? inspectEnvFile(process.env, process.cwd()) : undefined;
  if (file && listPendingNames(file, process.env, settingNames).length > 0) {
    writeStderr(
      `${frontEnd.toSingleLine(file.path)} has settings that can change where your data is stored or sent:`,
      ...formatSettings(file.restricted),
    );
    const isApproved = await askConfirmation("Use these settings?");
    saveTrustDecision(process.env, file, isApproved ? "approved" : "denied");
  }
  return loadEnvironment(process.env, process.cwd(), settingNames);
}

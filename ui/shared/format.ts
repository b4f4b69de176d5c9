import { type Clarification, frontEnd, type RunEvent, type RunStatus } from "../../graph/index.ts";

export const formatDuration = (seconds: number): string =>
  seconds < 60
    ? `${Math.round(seconds)} s`
    : `${Math.floor(Math.round(seconds) / 60)} min ${Math.round(seconds) % 60} s`;

export function formatAge(createdAt: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(createdAt)) / 60_000);
  if (minutes < 60) return minutes < 1 ? "just now" : `${minutes} min ago`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} d ago`;
}

export const isUnfinished = ({ status }: { status: RunStatus }): boolean =>
  ["paused", "failed", "interrupted"].includes(status);

export const formatPlan = (plan: NonNullable<Clarification["plan"]>): string[] =>
  plan.map(({ heading, queries }) => [heading, ...queries].join(" | "));

export const formatMegabytes = (byteCount: number): string => `${Math.max(1, Math.round(byteCount / 1e6))} MB`;

export const formatDownloadQuestion = (byteCount: number, host: string): string =>
  `Download the reranker and the entailment model (${formatMegabytes(byteCount)}) from ${host}? They run locally; your questions and documents are not sent.`;

export function formatTransfer(
  { task, unit, done, total }: Extract<RunEvent, { type: "transfer" }>,
  width = 20,
): string {
  const filledWidth = Math.round((width * done) / (total || 1));
  const amount =
    unit === "bytes" ? `${Math.round(done / 1e6)}/${Math.round(total / 1e6)} MB` : `${done}/${total} files`;
  return `${"█".repeat(filledWidth)}${"░".repeat(Math.max(0, width - filledWidth))} ${amount} ${task}`;
}

function formatEventLines(event: RunEvent): string[] {
  switch (event.type) {
    case "started":
      return [`Run ${frontEnd.shortenRunId(event.runId)}${event.resumed ? " resumed" : ""}`];
    case "ready":
      return [
        `Model: ${event.model} on ${event.server}, context ${event.contextTokens}. Search: ${event.search.join(", ")}`,
      ];
    case "step":
      return [`${event.agent}${event.round ? `, round ${event.round}` : ""}: ${event.task}`];
    case "plan":
      return ["Plan:", ...formatPlan(event.sections).map((line, index) => `  ${index + 1}. ${line}`)];
    case "search":
      return [`  searched "${event.query}": ${event.error ? `failed (${event.error})` : `${event.hits} hits`}`];
    case "page":
      return [
        event.dropped
          ? `  dropped ${event.url}: ${event.dropped}`
          : `  read ${event.title}${event.note ? ` (snippet only: ${event.note})` : ""}`,
      ];
    case "section":
      return [`  checked "${event.heading}": ${event.kept} kept, ${event.removed} removed`];
    case "transfer":
      return [formatTransfer(event)];
    case "waiting":
      return [`  waiting: ${event.message}`];
    case "notice":
      return [`Note: ${event.message}`];
    case "trace":
      return [`Trace: ${event.url}`];
    default:
      return [];
  }
}

/** Formats `event` as sanitized lines. Returns none for event types that only the terminal UI displays. */
export const describeEvent = (event: RunEvent): string[] =>
  formatEventLines(event).map((line) => frontEnd.stripControlCharacters(line).replaceAll("\n", " "));

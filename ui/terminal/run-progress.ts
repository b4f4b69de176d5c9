import { frontEnd, type RunEvent } from "../../graph/index.ts";
import { describeEvent, formatTransfer } from "../shared/format.ts";

/** The state of the progress screen, accumulated from events. */
export interface RunProgress {
  startedAt: number;
  step: string;
  /** The reason for a wait, or a progress bar. */
  detail: string;
  /** The progress bar of a download, which may continue across steps. */
  downloadBar: string;
  searchLines: string[];
  pageLines: string[];
  readCount: number;
  droppedCount: number;
  draft: string;
  estimate?: { tokensPerSecond: number; endsAt: number };
}

export const createRunProgress = (): RunProgress => ({
  startedAt: Date.now(),
  step: "starting",
  detail: "",
  downloadBar: "",
  searchLines: [],
  pageLines: [],
  readCount: 0,
  droppedCount: 0,
  draft: "",
});

const MAX_LINE_COUNT = 30;

export function applyEvent(progress: RunProgress, event: RunEvent): RunProgress {
  const line = describeEvent(event)[0]?.trim() ?? "";
  const appendLine = (lines: string[]): string[] =>
    [...lines.filter((existingLine) => existingLine !== line), line].slice(-MAX_LINE_COUNT);
  switch (event.type) {
    case "step":
      return { ...progress, step: line, detail: "", draft: "" };
    case "search":
      return { ...progress, searchLines: appendLine(progress.searchLines) };
    case "page":
      return {
        ...progress,
        pageLines: appendLine(progress.pageLines),
        ...(event.dropped ? { droppedCount: progress.droppedCount + 1 } : { readCount: progress.readCount + 1 }),
      };
    case "waiting":
      return { ...progress, detail: line };
    case "transfer": {
      const bar = frontEnd.toSingleLine(formatTransfer(event, 14));
      if (event.unit === "files") return { ...progress, detail: bar };
      return { ...progress, detail: "", downloadBar: event.done < event.total ? bar : "" };
    }
    // A failed download ends with a notice. One that continues redraws its bar.
    case "notice":
      return { ...progress, downloadBar: "" };
    case "draft":
      return { ...progress, detail: "", draft: frontEnd.stripControlCharacters(event.text.slice(-1500)) };
    case "pace":
      return {
        ...progress,
        estimate: { tokensPerSecond: event.tokensPerSecond, endsAt: Date.now() + event.secondsLeft * 1000 },
      };
    default:
      return progress;
  }
}

import { useAnimation, useWindowSize } from "ink";
import type { ReactNode } from "react";
import { formatDuration } from "../../shared/format.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextInput } from "../components/text-input.tsx";
import { TextRows } from "../components/text-rows.tsx";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import type { RunProgress } from "../run-progress.ts";
import type { Session } from "../session.ts";
import { theme } from "../theme.ts";
import { wrapText } from "../wrap-text.ts";

interface ProgressScreenProps {
  session: Session;
  progress: RunProgress;
  /** True for a research run, false for a follow-up question. */
  isSteerable: boolean;
}

const SPINNER_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_INTERVAL_MS = 250;
/** The maximum height of the status, input and hints. Ink clears the screen when output reaches the window's height. */
const RESERVED_ROW_COUNT = 16;

function formatTiming({ startedAt, estimate }: RunProgress, now: number): string {
  const fields = [formatDuration((now - startedAt) / 1000)];
  if (estimate) fields.push(`${estimate.tokensPerSecond} tok/s`);
  if (estimate && estimate.endsAt > now)
    fields.push(`about ${formatDuration(Math.ceil((estimate.endsAt - now) / 5000) * 5)} left`);
  return fields.join(" · ");
}

export function ProgressScreen({ session, progress, isSteerable }: ProgressScreenProps): ReactNode {
  const { columns, rows } = useWindowSize();
  const { frame } = useAnimation({ interval: FRAME_INTERVAL_MS });
  const [isExpanded, setExpanded] = useSynchronousState(false);
  useKeyHandler(({ action }) => {
    if (action === "dismiss") session.cancelTask();
    if (action === "writeNow" && isSteerable) session.writeNow();
    return action === "toggleDetails" && setExpanded(!isExpanded());
  });
  const { step, detail, downloadBar, searchLines, pageLines, readCount, droppedCount, draft } = progress;
  const statusFields = [
    formatTiming(progress, Date.now()),
    ...(isSteerable ? [`${readCount} read, ${droppedCount} dropped`] : []),
  ];
  const statusRows = columns < 80 ? statusFields : [statusFields.join(" · ")];
  const maxBodyRowCount = Math.max(1, Math.min(isExpanded() ? 24 : 7, rows - RESERVED_ROW_COUNT));
  const logLines = isExpanded()
    ? [...searchLines.slice(-Math.ceil(maxBodyRowCount / 2)), ...pageLines.slice(-(maxBodyRowCount >> 1))]
    : searchLines;
  const bodyRows =
    draft && !isExpanded()
      ? wrapText(draft, Math.min(columns, 100) - 3).map((line) => `│ ${line}`)
      : logLines.map((line) => `  ${line}`);
  return (
    <>
      <TextRows
        lines={[
          `${theme.accent(SPINNER_FRAMES.charAt(frame % SPINNER_FRAMES.length))} ${theme.bold(step)}`,
          ...statusRows.map((row) => `  ${theme.dim(row)}`),
          ...[detail, downloadBar].filter(Boolean).map((row) => `  ${row}`),
        ]}
      />
      <TextRows lines={[...bodyRows.slice(-maxBodyRowCount).map(theme.dim), ""]} />
      {isSteerable && (
        <TextInput
          placeholder="Type a note to steer the research"
          onSubmit={(note) => note && session.steerRun(note)}
        />
      )}
      <KeyHints hints={isSteerable ? ["Ctrl+N write now", "Ctrl+O detail", "Esc stop", "Ctrl+C quit"] : ["Esc stop"]} />
    </>
  );
}

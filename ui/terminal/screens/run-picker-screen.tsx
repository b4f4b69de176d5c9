import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import type { RunSummary } from "../../../graph/index.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextInput } from "../components/text-input.tsx";
import { TextRows } from "../components/text-rows.tsx";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import { formatSelectionRows, moveSelection } from "../list-selection.ts";
import { formatRunRow, STATUS_LABELS, sortUnfinishedFirst } from "../run-list.ts";
import type { Session } from "../session.ts";
import { theme } from "../theme.ts";

export function RunPickerScreen({ session, runs }: { session: Session; runs: RunSummary[] }): ReactNode {
  const { columns, rows } = useWindowSize();
  const [getFilter, setFilter] = useSynchronousState("");
  const [getSelectedIndex, setSelectedIndex] = useSynchronousState(0);
  const getMatchingRuns = (): RunSummary[] => {
    const terms = getFilter().toLowerCase().replace(/^\//, "").split(/\s+/);
    return sortUnfinishedFirst(runs).filter(({ id, question, status }) =>
      terms.every((term) => `${id} ${STATUS_LABELS[status]} ${question}`.toLowerCase().includes(term)),
    );
  };
  useKeyHandler((keyPress) => {
    if (keyPress.action === "dismiss" || keyPress.action === "switch") return Boolean(session.showRuns("home"));
    const nextIndex = moveSelection(getSelectedIndex(), getMatchingRuns().length, keyPress);
    return nextIndex !== undefined && setSelectedIndex(nextIndex);
  });
  const openSelectedRun = (): void => {
    const run = getMatchingRuns()[getSelectedIndex()];
    if (run) session.resumeRun(run.id);
    else setFilter("");
  };
  const runRows = formatSelectionRows(
    getMatchingRuns().map((run) => formatRunRow(run, columns)),
    getSelectedIndex(),
    Math.max(1, Math.min(12, rows - 10)),
  );
  return (
    <>
      <TextRows lines={[theme.heading("Resume a run")]} />
      <TextInput
        placeholder="Type to filter"
        onChange={(text) => setFilter(text) && setSelectedIndex(0)}
        onSubmit={openSelectedRun}
      />
      <TextRows lines={["", ...(runRows.length > 0 ? runRows : [theme.dim("  No run matches.")]), ""]} />
      <KeyHints hints={["↑↓ move", "Enter open", "Esc new question"]} />
    </>
  );
}

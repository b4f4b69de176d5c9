import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import { type Clarification, frontEnd, type UserAnswer } from "../../../graph/index.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextInput } from "../components/text-input.tsx";
import { TextRows } from "../components/text-rows.tsx";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import { formatSelectionRows, moveSelection, numberItems } from "../list-selection.ts";
import { theme } from "../theme.ts";
import { wrapText } from "../wrap-text.ts";

interface ClarificationScreenProps {
  clarification: Clarification;
  onAnswer(answer: UserAnswer): void;
}

export function ClarificationScreen({
  clarification: { question, options },
  onAnswer,
}: ClarificationScreenProps): ReactNode {
  const { columns, rows } = useWindowSize();
  const [getSelectedIndex, setSelectedIndex] = useSynchronousState(0);
  useKeyHandler((keyPress) => {
    if (keyPress.action === "dismiss" || keyPress.action === "switch") onAnswer("");
    const nextIndex = moveSelection(getSelectedIndex(), options.length, keyPress);
    return nextIndex !== undefined && setSelectedIndex(nextIndex);
  });
  // A digit selects without submitting, because a free-text answer can begin with one.
  const selectByNumber = (text: string): unknown => options[Number(text) - 1] && setSelectedIndex(Number(text) - 1);
  const submitAnswer = (text: string): void =>
    onAnswer((/^\d$/.test(text) && options[Number(text) - 1]) || text || (options[getSelectedIndex()] ?? ""));
  const questionRows = wrapText(frontEnd.toSingleLine(question), columns - 1).slice(0, 5);
  const optionRows = formatSelectionRows(numberItems(options), getSelectedIndex(), Math.max(1, rows - 16));
  return (
    <>
      <TextRows lines={["", ...questionRows.map(theme.heading), ...optionRows, ""]} />
      <TextInput
        placeholder={options.length > 0 ? "Or answer in your own words" : "Your answer"}
        onChange={selectByNumber}
        onSubmit={submitAnswer}
      />
      <KeyHints hints={["↑↓ or number choose", "Enter answer", "Esc skip", "Ctrl+C pause and quit"]} />
    </>
  );
}

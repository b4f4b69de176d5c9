import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import { type Findings, frontEnd } from "../../../graph/index.ts";
import { KeyHints } from "../components/key-hints.tsx";
import { TextRows } from "../components/text-rows.tsx";
import { KEY_PRIORITY, useKeyHandler } from "../hooks/use-key-handler.ts";
import { useSynchronousState } from "../hooks/use-synchronous-state.ts";
import { moveSelection } from "../list-selection.ts";
import { theme } from "../theme.ts";
import { wrapText } from "../wrap-text.ts";

interface CitationScreenProps {
  findings: Findings;
  onClose(): void;
}

/** Shows one cited claim at a time, with the source quotations that support it. */
export function CitationScreen({ findings: { claims, sources }, onClose }: CitationScreenProps): ReactNode {
  const { columns, rows } = useWindowSize();
  const citedClaims = claims.filter(({ citations }) => citations.length > 0);
  const [getSelectedIndex, setSelectedIndex] = useSynchronousState(0);
  useKeyHandler((keyPress) => {
    if (keyPress.action === "dismiss" || keyPress.action === "submit" || keyPress.text === "q") onClose();
    if (keyPress.action === "interrupt") return false;
    const selectedIndex = getSelectedIndex();
    // A digit selects the next claim that cites the source with that number.
    const citingIndex = citedClaims
      .map((_, offset) => (selectedIndex + 1 + offset) % citedClaims.length)
      .find((index) => citedClaims[index]?.citations.some(({ source }) => String(source) === keyPress.text));
    return setSelectedIndex(citingIndex ?? moveSelection(selectedIndex, citedClaims.length, keyPress) ?? selectedIndex);
  }, KEY_PRIORITY.input);
  const { text = "", verdict, note, citations = [] } = citedClaims[getSelectedIndex()] ?? {};
  const wrapParagraph = (paragraph: string): string[] =>
    wrapText(frontEnd.toSingleLine(paragraph), Math.min(columns, 100) - 3);
  const quotationRows = citations.flatMap(({ source, quote, locator }) => {
    const { title = "", url = "" } = sources[source - 1] ?? {};
    // The title of a local file ends with the locator, which truncation must not remove.
    const suffix = locator ? `, ${locator}` : "";
    const name = title.endsWith(suffix) ? title.slice(0, title.length - suffix.length) : title;
    const label =
      frontEnd.truncateText(frontEnd.toSingleLine(name), (columns >> 1) + 10) + frontEnd.toSingleLine(suffix);
    return [
      "",
      `${theme.accent(`[${source}]`)} ${theme.link(label, url)}`,
      ...wrapParagraph(quote).map((line) => `${theme.dim("│")} ${line}`),
    ];
  });
  const verdictRows =
    verdict === "weak" ? wrapParagraph(`† weak: ${note}`).map(theme.warning) : [theme.success("✓ supported")];
  const lines = [
    theme.heading(`Sentence ${getSelectedIndex() + 1} of ${citedClaims.length}`),
    ...wrapParagraph(text).map(theme.bold),
    ...verdictRows,
    ...quotationRows,
  ];
  return (
    <>
      <TextRows lines={[...lines.slice(0, Math.max(3, rows - 5)), ""]} />
      <KeyHints hints={["↑↓ sentence", "1-9 source", "Esc back"]} />
    </>
  );
}

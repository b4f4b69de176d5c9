import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import { useKeyHandler } from "../hooks/use-key-handler.ts";
import type { Session } from "../session.ts";
import { wrapText } from "../wrap-text.ts";
import { KeyHints } from "./key-hints.tsx";
import { TextRows } from "./text-rows.tsx";

export type MenuItem = [key: string, label: string, onSelect: () => unknown];

export const createNavigationItems = (session: Session): MenuItem[] => [
  ["n", "new question", () => session.showRuns("home")],
  ["q", "quit", () => session.close()],
];

/** Shows `message` above `items`, each of which is selected with a single key. */
export function ActionMenu({ message = "", items }: { message?: string; items: MenuItem[] }): ReactNode {
  const { columns, rows } = useWindowSize();
  useKeyHandler(({ text }) => void items.find(([key]) => key === text?.toLowerCase())?.[2]());
  return (
    <>
      <TextRows lines={message ? [...wrapText(message, Math.min(columns, 100) - 1).slice(0, rows - 6), ""] : []} />
      <KeyHints hints={items.map(([key, label]) => `${key} ${label}`)} />
    </>
  );
}

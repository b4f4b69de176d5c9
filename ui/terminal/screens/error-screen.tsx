import type { ReactNode } from "react";
import { ActionMenu, createNavigationItems, type MenuItem } from "../components/action-menu.tsx";
import type { Session } from "../session.ts";
import { theme } from "../theme.ts";

interface ErrorScreenProps {
  session: Session;
  message: string;
  onRetry(): void;
}

export function ErrorScreen({ session, message, onRetry }: ErrorScreenProps): ReactNode {
  const items: MenuItem[] = [["r", "retry", onRetry], ...createNavigationItems(session)];
  return <ActionMenu message={`${theme.error("✗")} ${message}`} items={items} />;
}

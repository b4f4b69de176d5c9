import type { Answer, Clarification, RunEvent, RunResult, RunSummary } from "../../graph/index.ts";
import { applyEvent, type RunProgress } from "./run-progress.ts";

export type Screen =
  | { kind: "home" | "runPicker"; runs: RunSummary[] }
  | { kind: "progress"; progress: RunProgress; isSteerable: boolean }
  | { kind: "clarification"; runId: string; clarification: Clarification }
  | { kind: "result"; result: RunResult }
  | { kind: "followUp"; runId?: string; lastAnswer?: Answer }
  | { kind: "modelDownload"; question: string }
  | { kind: "error"; message: string; onRetry(): void }
  | { kind: "closed" };

export interface DownloadPrompt {
  question: string;
  onAnswer(isApproved: boolean): void;
}

export interface ViewState {
  /** Append-only: each entry is rendered once, above the screen. */
  scrollback: { text: string; isMarkdown: boolean }[];
  screen: Screen;
  /** Replaces the progress screen until it is answered. */
  downloadPrompt?: DownloadPrompt;
  setup?: { model?: string; search: string[] };
}

const PROGRESS_THROTTLE_MS = 60;

/** The immutable state that `App` renders, in the form that `useSyncExternalStore` expects. */
export class ViewStore {
  state: ViewState = { scrollback: [], screen: { kind: "closed" } };
  private listener: (() => void) | undefined;
  private throttleTimer: NodeJS.Timeout | undefined;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listener = listener;
    return () => {
      this.listener = undefined;
    };
  };

  updateState(patch: Partial<ViewState>): void {
    this.state = { ...this.state, ...patch };
    this.listener?.();
  }

  showScreen(screen: Screen): void {
    this.updateState({ screen });
  }

  appendScrollback(text: string, isMarkdown = false): void {
    this.updateState({ scrollback: [...this.state.scrollback, { text, isMarkdown }] });
  }

  /** Throttles rendering, because an event arrives for every streamed token. */
  updateProgress(event: RunEvent): void {
    const { screen } = this.state;
    if (screen.kind !== "progress") return;
    this.state = { ...this.state, screen: { ...screen, progress: applyEvent(screen.progress, event) } };
    this.throttleTimer ??= setTimeout(() => {
      this.throttleTimer = undefined;
      this.listener?.();
    }, PROGRESS_THROTTLE_MS);
  }
}

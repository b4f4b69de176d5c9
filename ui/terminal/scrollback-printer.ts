import { homedir } from "node:os";
import { sep } from "node:path";
import {
  type Answer,
  type Clarification,
  frontEnd,
  type RunEvent,
  type RunResult,
  type UserAnswer,
} from "../../graph/index.ts";
import { describeEvent, formatDuration } from "../shared/format.ts";
import { theme } from "./theme.ts";
import type { ViewStore } from "./view-store.ts";

const { toSingleLine } = frontEnd;

/** Formats the permanent output of the terminal UI and appends it to the scrollback. */
export class ScrollbackPrinter {
  private readonly view: ViewStore;
  private readonly isReviewEnabled: boolean;
  private lastPlanText = "";
  /** False while the next plan will be shown by the review screen instead. */
  private shouldPrintPlan: boolean;

  constructor(view: ViewStore, isReviewEnabled: boolean) {
    this.view = view;
    this.isReviewEnabled = isReviewEnabled;
    this.shouldPrintPlan = !isReviewEnabled;
  }

  resetPlan(): void {
    this.lastPlanText = "";
    this.shouldPrintPlan = !this.isReviewEnabled;
  }

  printLine(style: "warning" | "error" | "accent" | "dim", text: string): void {
    this.view.appendScrollback(theme[style](text));
  }

  printQuestion(question: string): void {
    this.view.appendScrollback(
      `${theme.accent("?")} ${theme.bold(frontEnd.truncateText(toSingleLine(question), 400))}`,
    );
  }

  printEvent(event: RunEvent): void {
    if (event.type === "plan") this.printPlan(describeEvent(event).join("\n"));
    if (event.type === "notice") this.printLine("warning", describeEvent(event).join("\n"));
    if (event.type === "trace") this.view.appendScrollback(`Trace: ${theme.link(toSingleLine(event.url), event.url)}`);
    if (event.type === "ready") {
      const { runId, model, server, search } = event;
      this.printLine(
        "dim",
        toSingleLine(`Run ${frontEnd.shortenRunId(runId)} · ${model} on ${server} · ${search.join(", ")}`),
      );
    }
  }

  private printPlan(planText: string): void {
    if (this.shouldPrintPlan && planText !== this.lastPlanText) this.view.appendScrollback(`${planText}\n`);
    this.lastPlanText = planText;
    this.shouldPrintPlan = true;
  }

  /** Echoes the answer to a question. For a plan, the approved version is printed by the next `plan` event. */
  printUserAnswer({ question, plan }: Clarification, answer: UserAnswer | undefined): void {
    if (plan) {
      this.resetPlan();
      const isFeedback = typeof answer === "string" && answer !== "";
      if (!isFeedback) this.shouldPrintPlan = true;
    } else
      this.view.appendScrollback(
        `${toSingleLine(question)} ${theme.accent(toSingleLine(String(answer)) || "(skipped)")}`,
      );
  }

  printReport({ markdown, folder, usage }: RunResult): void {
    const runDirectory = toSingleLine(folder.replace(homedir() + sep, `~${sep}`));
    this.view.appendScrollback(markdown, true);
    this.view.appendScrollback(
      `${theme.success("✓")} Done in ${formatDuration(usage.seconds)}. Saved in ${runDirectory}\n`,
    );
  }

  printNoEvidence({ gaps }: RunResult): void {
    const lines = ["Nothing was found that answers the question.", ...gaps.map((gap) => `• ${gap}`), ""];
    this.view.appendScrollback(frontEnd.stripControlCharacters(lines.join("\n")));
  }

  printFollowUpAnswer({ status, markdown }: Answer): void {
    if (status === "completed") this.view.appendScrollback(markdown, true);
    else this.view.appendScrollback("The saved research does not answer this.\n");
  }
}

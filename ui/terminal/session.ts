import { join } from "node:path";
import {
  frontEnd,
  list,
  type ResearchOptions,
  type RunEvent,
  type RunResult,
  show,
  type UserAnswer,
} from "../../graph/index.ts";
import { Conversation } from "./conversation.ts";
import { DownloadConsent } from "./download-consent.ts";
import { RunController } from "./run-controller.ts";
import { createRunProgress } from "./run-progress.ts";
import { ScrollbackPrinter } from "./scrollback-printer.ts";
import type { ViewStore } from "./view-store.ts";

export interface SessionOptions {
  researchOptions: ResearchOptions;
  warnings: string[];
  /** Called for each completed run. */
  onReport(result: RunResult): Promise<void>;
}

export interface SessionOutcome {
  lastResult?: RunResult;
  /** Set if the last task failed without a run that records the failure. */
  errorCode?: string;
}

/** A run or a follow-up question, during which the progress screen is shown. */
interface Task {
  isSteerable: boolean;
  /** The question of a new run, which is restarted if the user accepts the model download. */
  question?: string;
  execute(options: ResearchOptions): Promise<void>;
}

/** The screen transitions: each method handles one user command and shows the screen for its outcome. */
export class Session {
  readonly outcome: SessionOutcome = {};
  private readonly view: ViewStore;
  private readonly printer: ScrollbackPrinter;
  private readonly runController: RunController;
  private readonly downloadConsent: DownloadConsent;
  private readonly onReport: SessionOptions["onReport"];
  private readonly onClose: () => void;
  private options: ResearchOptions;
  private conversation = new Conversation();
  private pendingTask: Promise<void> | undefined;
  private isTaskCancelled = false;

  constructor(view: ViewStore, { researchOptions, warnings, onReport }: SessionOptions, onClose: () => void) {
    this.view = view;
    this.options = researchOptions;
    this.onReport = onReport;
    this.onClose = onClose;
    this.printer = new ScrollbackPrinter(view, Boolean(researchOptions.review));
    this.runController = new RunController(researchOptions);
    this.downloadConsent = new DownloadConsent(view, researchOptions.env);
    for (const warning of warnings) this.printer.printLine("warning", `Note: ${warning}`);
  }

  async showRuns(kind: "home" | "runPicker"): Promise<void> {
    this.view.showScreen({ kind, runs: [] });
    try {
      const runs = await list(this.options);
      if (this.view.state.screen.kind === kind) this.view.showScreen({ kind, runs });
      if (kind === "home") this.view.updateState({ setup: await frontEnd.describeSetup(this.options) });
    } catch (error) {
      this.showError(frontEnd.toDossierError(error).message, () => this.showRuns(kind));
    }
  }

  startResearch(question: string, { embedded = false } = {}): void {
    if (embedded) this.options = { ...this.options, embedded };
    else this.printer.printQuestion(question);
    this.outcome.lastResult = undefined;
    this.printer.resetPlan();
    this.runTask({
      isSteerable: true,
      question,
      execute: async (options) => this.showResult(await this.runController.startRun(question, options)),
    });
  }

  resumeRun(runId: string, answer?: UserAnswer): void {
    const { screen } = this.view.state;
    if (screen.kind === "clarification") this.printer.printUserAnswer(screen.clarification, answer);
    const printQuestion = async (): Promise<void> => {
      if (this.outcome.lastResult?.id !== runId) this.printer.printQuestion((await show(runId, this.options)).question);
    };
    this.runTask({
      isSteerable: true,
      execute: async (options) =>
        this.showResult(await this.runController.resumeRun(runId, { ...options, answer }, printQuestion)),
    });
  }

  steerRun(note: string): void {
    this.printAcknowledgement(this.runController.steerRun(note), `Noted: ${note}`);
  }

  writeNow(): void {
    this.printAcknowledgement(this.runController.writeNow(), "Writing with what has been found.");
  }

  startConversation(runId?: string): void {
    this.conversation = new Conversation();
    this.view.showScreen({ kind: "followUp", runId });
  }

  askFollowUp(question: string, runId?: string): void {
    this.printer.printQuestion(question);
    this.runTask({
      isSteerable: false,
      execute: async (options) => {
        const answer = await this.conversation.askQuestion(question, { ...options, run: runId });
        this.printer.printFollowUpAnswer(answer);
        this.view.showScreen({ kind: "followUp", runId, lastAnswer: answer });
      },
    });
  }

  async openReport({ folder }: RunResult): Promise<void> {
    const reportPath = join(folder, "report.html");
    this.printer.printLine("dim", `Opening ${frontEnd.toSingleLine(reportPath)}`);
    await (await import("open")).default(reportPath).then(
      (childProcess) => childProcess.on("error", () => {}),
      () => this.printer.printLine("error", "No browser could be started."),
    );
  }

  cancelTask(): void {
    this.isTaskCancelled = true;
    this.conversation.cancelQuestion();
    void this.runController.cancelRun();
  }

  async close(): Promise<void> {
    this.cancelTask();
    await this.pendingTask;
    await this.runController[Symbol.asyncDispose]();
    this.view.showScreen({ kind: "closed" });
    this.onClose();
  }

  private runTask(task: Task): void {
    this.isTaskCancelled = false;
    this.outcome.errorCode = undefined;
    this.view.showScreen({ kind: "progress", progress: createRunProgress(), isSteerable: task.isSteerable });
    const onEvent = (event: RunEvent): void => {
      this.printer.printEvent(event);
      this.view.updateProgress(event);
    };
    const promptController = new AbortController();
    const confirmDownload = (byteCount: number): Promise<boolean> =>
      this.downloadConsent.confirmDownload(byteCount, promptController.signal);
    const execution = task
      .execute({ ...this.options, onEvent, confirmDownload })
      .finally(() => promptController.abort());
    this.pendingTask = execution.catch((error) => {
      const { code, message } = frontEnd.toDossierError(error);
      if (!this.isTaskCancelled) this.outcome.errorCode = code;
      if (code === "no_model" && task.question && !this.options.model)
        this.view.showScreen({ kind: "modelDownload", question: task.question });
      else this.showError(this.isTaskCancelled ? "Stopped." : frontEnd.toSingleLine(message), () => this.runTask(task));
    });
  }

  private async showResult(result: RunResult): Promise<void> {
    const { id, status, clarification, error } = result;
    this.outcome.lastResult = result;
    if (clarification) return this.view.showScreen({ kind: "clarification", runId: id, clarification });
    if (status === "completed") {
      this.printer.printReport(result);
      await this.onReport(result);
    } else if (status === "no_evidence") this.printer.printNoEvidence(result);
    else {
      const message = frontEnd.toSingleLine(error?.message ?? "Stopped. The work so far is saved.");
      return this.showError(message, () => this.resumeRun(id));
    }
    this.view.showScreen({ kind: "result", result });
  }

  private showError(message: string, onRetry: () => void): void {
    this.view.showScreen({ kind: "error", message, onRetry });
  }

  private printAcknowledgement(request: Promise<void>, acknowledgement: string): void {
    request.then(
      () => this.printer.printLine("accent", frontEnd.toSingleLine(acknowledgement)),
      (error) => this.printer.printLine("error", frontEnd.toDossierError(error).message),
    );
  }
}

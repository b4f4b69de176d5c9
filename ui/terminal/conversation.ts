import { type Answer, type AskOptions, ask, type Exchange } from "../../graph/index.ts";

/** A sequence of follow-up questions. A follow-up is not a run, so the `JobManager` cannot cancel it. */
export class Conversation {
  private readonly history: Exchange[] = [];
  private abortController: AbortController | undefined;

  async askQuestion(question: string, options: AskOptions): Promise<Answer> {
    this.abortController = new AbortController();
    const answer = await ask(question, { ...options, history: this.history, signal: this.abortController.signal });
    this.history.push({ question, answer: answer.summary });
    return answer;
  }

  cancelQuestion(): void {
    this.abortController?.abort();
  }
}

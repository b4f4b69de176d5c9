import { planResearch, type Strategy } from "../agents/strategist.ts";
import { estimateLanguage } from "../src/language/estimate-language.ts";
import { formatLocalDate } from "../src/text/dates.ts";
import { computeHash, readJsonLines, resolveDataPath } from "./harness/data.ts";
import { connectModel } from "./harness/model.ts";
import { measureEach } from "./harness/results.ts";
import { formatShare, printTable } from "./harness/table.ts";

/** The offline web does not cover these subjects, so the strategist decides without a first search. */
async function createPlanner(): Promise<(question: string) => Promise<{ decision?: Strategy }>> {
  const model = await connectModel();
  return async (question) => {
    const brief = {
      question,
      clarifications: [],
      notes: [],
      today: formatLocalDate(new Date()),
      language: estimateLanguage(question),
    };
    return {
      decision: (
        await planResearch(model, { key: "", brief, snippets: [], history: [], canAskUser: true, maxSections: 6 })
      ).decision,
    };
  };
}

export async function runClarifyBenchmark(limit: number): Promise<void> {
  const planQuestion = await createPlanner();
  const allQuestions = readJsonLines<{ id: string; question: string; ambiguous: boolean; source: string }>(
    resolveDataPath("clarify", "questions.jsonl"),
  );
  const datasets = ["clariq", "clamber"].map((name) =>
    allQuestions.filter(({ source }) => source.startsWith(name)).sort((a, b) => computeHash(a.id) - computeHash(b.id)),
  );
  const rows = [];
  for (const questions of datasets) {
    const balancedQuestions = [true, false].flatMap((label) =>
      questions.filter(({ ambiguous }) => ambiguous === label).slice(0, limit / 2),
    );
    const results = await measureEach("clarify", balancedQuestions, ({ question }) => planQuestion(question));
    const isCorrect = ({ ambiguous, decision }: (typeof results)[number]): boolean =>
      ambiguous === (decision?.signal === "ASK_USER");
    const groups = [
      results,
      results.filter(({ ambiguous }) => ambiguous),
      results.filter(({ ambiguous }) => !ambiguous),
    ];
    rows.push([questions[0]?.source.split("-")[0] ?? "", ...groups.map((group) => formatShare(group, isCorrect))]);
  }
  printTable(["Clarifying", "right", "asks when ambiguous", "plans when clear"], rows);
}

/** Prints each long request with its plan, for manual review. */
export async function runBriefsBenchmark(limit: number): Promise<void> {
  const planQuestion = await createPlanner();
  const requests = readJsonLines<{ id: string; prompt: string }>(resolveDataPath("briefs", "briefs.jsonl")).slice(
    0,
    limit,
  );
  for (const { id, prompt, decision } of await measureEach("briefs", requests, (request) =>
    planQuestion(request.prompt),
  )) {
    const lines =
      decision?.signal === "PLAN"
        ? decision.sections.map(({ heading, queries }) => `${heading} | ${queries.join(" | ")}`)
        : [`asks: ${decision?.clarification.question}`];
    console.log(`## ${id}\n${prompt}\n${lines.map((line) => `- ${line}`).join("\n")}\n`);
  }
}

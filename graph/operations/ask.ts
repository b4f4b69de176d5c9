import { answerFollowUp, findAntecedents, lacksSubject } from "../../agents/analyst.ts";
import { expandQuery, needsExpansion } from "../../agents/query-expansion.ts";
import { isBriefTruncated, TRUNCATION_NOTICE } from "../../agents/shared/prompts.ts";
import { resolveRequest } from "../../agents/shared/request.ts";
import type { VerifiedText } from "../../agents/shared/verify-reply.ts";
import { validateText } from "../../src/config/options.ts";
import type { RankedPassage } from "../../src/evidence/ranking/lexical-ranking.ts";
import { isSubjectMissing } from "../../src/evidence/ranking/relevance.ts";
import type { Reranker } from "../../src/evidence/ranking/reranker.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import { estimateLanguage } from "../../src/language/estimate-language.ts";
import { ReliableModel } from "../../src/model/reliable-model.ts";
import { buildFindings } from "../../src/report/findings.ts";
import { limitBodyLength } from "../../src/report/length.ts";
import type { Report } from "../../src/report/types.ts";
import { formatLocalDate } from "../../src/text/dates.ts";
import { stripFootnotes } from "../../src/text/sanitize.ts";
import { extractKeywords } from "../../src/text/terms.ts";
import { isLocalFile } from "../../src/text/url.ts";
import { traceSpan } from "../../src/tracing/spans.ts";
import { startTracing } from "../../src/tracing/start-tracing.ts";
import type { Answer, Passage, Step } from "../../src/types.ts";
import type { AskOptions } from "../api.ts";
import { findVisibleRun } from "../runtime/access.ts";
import { computeUsage } from "../runtime/run-result.ts";
import { Runtime } from "../runtime/runtime.ts";
import { getStallTimeoutMs } from "../runtime/services.ts";
import { createSetup, validateCallOptions } from "../runtime/setup.ts";
import { selectAskScope } from "./ask-scope.ts";

const MAX_CANDIDATES = 120;
const DEFAULT_EVIDENCE_TOKENS = 800;

async function rankSavedPassages(
  { store }: Runtime,
  reranker: Reranker,
  pageIds: number[],
  question: string,
  background: string,
): Promise<RankedPassage[]> {
  const matches = store.pages.searchPassages(extractKeywords(`${question} ${background}`), { pageIds }, MAX_CANDIDATES);
  const candidates = matches
    .sort((a, b) => a.source.id - b.source.id || a.position - b.position)
    .map((passage) => ({ passage, hitRank: 0 }));
  const [ranking = []] = await reranker.rerank([
    { query: { queries: [question], background, text: `${background} ${question}`.trim() }, candidates },
  ]);
  return ranking;
}

/** Answers from saved research and local documents. It updates the document index and saves nothing else. */
export async function ask(input: string, askOptions: AskOptions): Promise<Answer> {
  const question = validateText(input);
  const options = validateCallOptions(askOptions);
  const startTime = performance.now();
  await using runtime = new Runtime(askOptions);
  const { store } = runtime;
  const steps: Step[] = [];
  const run = askOptions.run === undefined ? undefined : findVisibleRun(store, askOptions.run, askOptions.folders);
  const setup = createSetup(run?.id ?? "", askOptions);
  const { env, emit, signal } = setup;
  const { pageIds, previousExchange } = await selectAskScope(
    store,
    { run, docs: options.docs, allowedDirectories: askOptions.folders },
    { ...setup, runtime },
  );
  const needsPreviousExchange = run || (lacksSubject(question) && !askOptions.history?.length);
  const initialExchanges = needsPreviousExchange && previousExchange ? [previousExchange] : [];
  const antecedents = findAntecedents(question, [...initialExchanges, ...(askOptions.history ?? [])]).map(
    (exchange) => ({
      ...exchange,
      answer: stripFootnotes(exchange.answer),
    }),
  );
  const background = antecedents
    .toReversed()
    .map((exchange) => `${exchange.question} ${exchange.answer}`)
    .join(" ");
  const request = await resolveRequest(question, options);
  const { subject, length } = request;
  const language = request.language ?? estimateLanguage(background);
  const { reranker, entailmentChecker } = await runtime.loadEvidenceModels(language, {
    ...setup,
    confirmDownload: askOptions.confirmDownload,
  });
  let ranking = await rankSavedPassages(runtime, reranker, pageIds, subject, background);
  const rankedPassages = ranking.map(({ passage }) => passage);
  const connectModel = async (): Promise<ReliableModel> => {
    const engine =
      typeof askOptions.model === "object" ? askOptions.model : await runtime.connectEngine(options, setup);
    const callLog = { getStepResult: () => undefined, recordStep: (_: string, step: Step) => void steps.push(step) };
    return new ReliableModel(engine, { log: callLog, emit, signal, stallTimeoutMs: getStallTimeoutMs(env) });
  };
  const isUnmatched = needsExpansion(ranking) && !isSubjectMissing(subject, rankedPassages);
  const documentTitles = (isUnmatched ? pageIds : [])
    .map((pageId) => store.pages.getSource(pageId))
    .flatMap(({ url, title }) => (isLocalFile(url) ? title : []));
  const expansionModel = documentTitles.length > 0 ? await connectModel() : undefined;
  const expandedQuery = expansionModel && (await expandQuery(expansionModel, "expansion", subject, documentTitles));
  if (expandedQuery) ranking = await rankSavedPassages(runtime, reranker, pageIds, expandedQuery, background);
  const passages = selectPassages(ranking, { budgetTokens: options.evidenceTokens ?? DEFAULT_EVIDENCE_TOKENS });
  let verifiedText: VerifiedText = { parts: [], removed: [] };
  if (passages.length > 0 && !isSubjectMissing(subject, passages)) {
    const model = expansionModel ?? (await connectModel());
    const writingTask = {
      key: "analyst",
      brief: {
        question: request.text,
        clarifications: [],
        notes: [],
        today: formatLocalDate(new Date()),
        language,
        length,
      },
      scope: {
        pool: passages,
        question,
        expandedQuery,
        language,
        reranker,
        entailmentChecker,
        neighbours: (passage: Passage) => store.pages.getNeighbours([passage]),
      },
      onText: (draft: string) => emit({ type: "draft", heading: "", text: draft }),
    };
    if (isBriefTruncated(writingTask.brief, model)) emit({ type: "notice", message: TRUNCATION_NOTICE });
    emit({ type: "step", agent: "analyst", task: "answering from saved research" });
    const tracing = await startTracing(env, run?.id ?? "ask", emit);
    const generateAnswer = (): Promise<VerifiedText> => answerFollowUp(model, writingTask, passages, antecedents);
    verifiedText = await traceSpan(
      "analyst",
      { question },
      generateAnswer,
      ({ removed }) => ({ removed }),
      tracing.callbacks,
    ).finally(tracing.close);
  }
  const isAnswered = verifiedText.parts.length > 0;
  const report: Report = {
    title: "",
    language,
    answer: verifiedText.parts,
    sections: [],
    disagreements: [],
    gaps: isAnswered ? [] : [{ kind: "unanswered", subject: question }],
    removed: verifiedText.removed,
    pagesRead: new Set(passages.map(({ source }) => source.url)).size,
  };
  if (length) Object.assign(report, limitBodyLength(report, length));
  return {
    question,
    status: isAnswered ? "completed" : "no_evidence",
    ...buildFindings(report),
    usage: computeUsage(steps, 0, performance.now() - startTime),
  };
}

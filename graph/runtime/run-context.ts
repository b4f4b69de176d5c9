import { setMaxListeners } from "node:events";
import { type Brief, isBriefTruncated, TRUNCATION_NOTICE } from "../../agents/shared/prompts.ts";
import { type ParsedRequest, parseRequest, resolveRequest } from "../../agents/shared/request.ts";
import { TOOL_BRIEF_CONTEXT_FRACTION } from "../../agents/tool-researcher.ts";
import { type Budget, computeEvidenceScale, estimateWritingSeconds, getBudget } from "../../src/config/budgets.ts";
import { isSettingEnabled } from "../../src/config/environment.ts";
import type { EmitEvent } from "../../src/events.ts";
import { createNeighbourLookup } from "../../src/evidence/ranking/neighbour-lookup.ts";
import type { Reranker } from "../../src/evidence/ranking/reranker.ts";
import type { EntailmentChecker } from "../../src/evidence/verification/entailment-checker.ts";
import type { VerificationScope } from "../../src/evidence/verification/verify-claim.ts";
import { estimateLanguage } from "../../src/language/estimate-language.ts";
import { type CallLog, ReliableModel } from "../../src/model/reliable-model.ts";
import { computeSpeed } from "../../src/model/speed.ts";
import type { Model } from "../../src/model/types.ts";
import { RunFiles } from "../../src/report/run-files.ts";
import type { Journal } from "../../src/store/journal.ts";
import type { Run } from "../../src/store/runs.ts";
import type { SelectionJournal } from "../../src/store/selections.ts";
import type { Store } from "../../src/store/store.ts";
import { formatLocalDate } from "../../src/text/dates.ts";
import { DocumentIndexer } from "../retrieval/document-indexer.ts";
import { EvidencePool } from "../retrieval/evidence-pool.ts";
import { PageLoader } from "../retrieval/page-loader.ts";
import { QueryFilter } from "../retrieval/query-filter.ts";
import { RetrievalCoordinator } from "../retrieval/retrieval-coordinator.ts";
import { SearchService } from "../retrieval/search-service.ts";
import type { RunState } from "../state.ts";
import type { Services } from "./services.ts";

/** The dependencies of one run's nodes. */
export class RunContext {
  readonly run: Run;
  readonly store: Store;
  readonly journal: Journal;
  readonly model: Model;
  readonly agentModel: Model;
  readonly reranker: Reranker;
  /** Starts downloading and loading the reranker and the entailment model in the background. */
  readonly preloadModels: () => void;
  readonly selectionJournal: SelectionJournal;
  readonly runFiles: RunFiles;
  readonly searchService: SearchService;
  readonly documentIndexer: DocumentIndexer;
  readonly evidencePool: EvidencePool;
  readonly queryFilter: QueryFilter;
  readonly retrieval: RetrievalCoordinator;
  private readonly entailmentChecker: EntailmentChecker;
  private readonly pageLoader: PageLoader;
  private readonly abortController = new AbortController();
  readonly emit: EmitEvent;
  readonly parallel: number;
  /** `loadRequest` updates these three before each node, since an answer from the user can change them. */
  request: ParsedRequest;
  budget: Budget;
  language?: string;

  constructor(run: Run, store: Store, services: Services) {
    this.run = run;
    this.store = store;
    const { engine, agentEngine, signal, stallTimeoutMs } = services;
    this.budget = getBudget(run.options);
    this.journal = store.getJournal(run.id);
    this.request = parseRequest(run.question);
    this.language = run.options.language ?? this.request.language ?? estimateLanguage(this.request.text);
    this.emit = (event) => {
      if (event.type === "notice")
        this.journal.recordStep(`notice ${event.message}`, { kind: "notice", label: event.message });
      services.emit(event);
    };
    const callLog: CallLog = this.journal;
    this.model = new ReliableModel(engine, { log: callLog, emit: this.emit, signal, stallTimeoutMs });
    this.agentModel =
      agentEngine === engine
        ? this.model
        : new ReliableModel(agentEngine, { log: callLog, emit: this.emit, signal, stallTimeoutMs });
    this.parallel = services.parallel;
    this.reranker = services.reranker;
    this.preloadModels = services.preloadModels;
    this.entailmentChecker = services.entailmentChecker;
    this.runFiles = new RunFiles(store, run.id);

    const { emit } = this;
    const { site = [], block = [], since, docs = [] } = run.options;
    const retrievalSignal = AbortSignal.any([signal, this.abortController.signal]);
    // Every pending search, download and parse job adds a listener.
    setMaxListeners(0, retrievalSignal);
    const options = {
      ...services,
      store,
      runId: run.id,
      emit,
      signal: retrievalSignal,
      filters: { site, block, since },
    };
    const searches = store.getSearches(run.id);
    const allowPrivate = isSettingEnabled(services.env, "DOSSIER_ALLOW_PRIVATE_PAGES");
    this.selectionJournal = searches.getSelectionJournal();
    this.queryFilter = new QueryFilter(services.queryScope, searches);
    this.pageLoader = new PageLoader({ ...options, allowPrivate });
    this.searchService = new SearchService({ ...options, pageLoader: this.pageLoader });
    this.documentIndexer = new DocumentIndexer({ ...options, paths: docs });
    this.evidencePool = new EvidencePool({
      pages: store.pages,
      searches,
      documentIndexer: this.documentIndexer,
      reranker: this.reranker,
      question: this.request.subject,
      language: this.language,
      emit,
    });
    this.retrieval = new RetrievalCoordinator({
      searchService: this.searchService,
      pageLoader: this.pageLoader,
      documentIndexer: this.documentIndexer,
      evidencePool: this.evidencePool,
      queryFilter: this.queryFilter,
      runFiles: this.runFiles,
      searches,
      emit,
      isImmediateReportRequested: () => store.runs.isImmediateReportRequested(run.id),
    });
  }

  /** Aborts pending searches and downloads. The store and the services stay open. */
  async close(): Promise<void> {
    this.abortController.abort();
    await this.pageLoader.close();
  }

  /** Options take precedence over the user's answers, and those over the question. */
  async loadRequest({ question, instructions }: RunState): Promise<void> {
    const { options, id } = this.run;
    if (question !== this.run.question) {
      this.store.runs.setQuestion(id, question);
      this.run.question = question;
    }
    this.request = await resolveRequest(question, options, instructions);
    this.budget = getBudget(options, this.request.length);
    this.language = this.request.language;
  }

  /** Emits `message` at most once per run, including after a resume. */
  emitNoticeOnce(message: string): void {
    if (!this.journal.listSteps().some(({ label }) => label === message)) this.emit({ type: "notice", message });
  }

  createBrief({ clarifications }: RunState): Brief {
    const brief = {
      question: this.request.text,
      clarifications,
      notes: this.store.runs.listNotes(this.run.id),
      today: formatLocalDate(new Date()),
      language: this.language,
      length: this.request.length,
    };
    const isTruncatedForTools =
      this.run.options.agent && isBriefTruncated(brief, this.agentModel, TOOL_BRIEF_CONTEXT_FRACTION);
    if (isTruncatedForTools || isBriefTruncated(brief, this.model)) this.emitNoticeOnce(TRUNCATION_NOTICE);
    return brief;
  }

  /** A sentence may cite any passage of the report. Those in `preferredPassageIds` come first in the pool. */
  createVerificationScope(state: RunState, preferredPassageIds: number[]): VerificationScope {
    const pool = this.store.pages.getPassages([
      ...new Set([...preferredPassageIds, ...state.sections.flatMap(({ passageIds }) => passageIds)]),
    ]);
    const { question, clarifications, notes } = this.createBrief(state);
    return {
      pool,
      question: [question, ...clarifications.map(({ answer }) => answer), ...notes].join("\n"),
      expandedQuery: state.expandedQuery,
      language: this.language,
      entailmentChecker: this.entailmentChecker,
      reranker: this.reranker,
      neighbours: createNeighbourLookup(this.store.pages.getNeighbours(pool)),
    };
  }

  measureEvidenceScale(): number {
    return computeEvidenceScale(
      this.model.contextTokens,
      computeSpeed(this.journal.listSteps())?.promptTokensPerSecond ?? 0,
    );
  }

  emitPace({ sections, written, evidenceScale }: RunState): void {
    const speed = computeSpeed(this.journal.listSteps());
    if (!speed || sections.length === 0) return;
    const secondsLeft = estimateWritingSeconds(
      this.budget,
      sections.length,
      sections.length - written,
      evidenceScale,
      speed,
    );
    this.emit({ type: "pace", tokensPerSecond: Math.round(speed.outputTokensPerSecond), secondsLeft });
  }
}

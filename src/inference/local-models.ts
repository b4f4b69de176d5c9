import pLimit from "p-limit";
import pTimeout from "p-timeout";
import { getErrorMessage } from "../errors.ts";
import { toSingleLine, truncateText } from "../text/sanitize.ts";
import type { LanguageGroup, PairScorer, TextPair } from "../types.ts";
import { formatSetupCommand, MODEL_CATALOG, type ModelSpec, type ModelTask } from "./catalog.ts";
import { ClassifierThread } from "./classifier-thread.ts";
import type { DownloadContext } from "./download-models.ts";
import { countMissingBytes, getModelDirectory } from "./model-cache.ts";
import type { Logits } from "./onnx/classifier.ts";
import { loadRuntimeVersion } from "./onnx/runtime.ts";

export interface LocalModelOptions extends DownloadContext {
  /** Whether `byteCount` bytes of models may be downloaded. Without it, none is. */
  confirmDownload?(byteCount: number): boolean | Promise<boolean>;
}

/** Each model is loaded once per process and shared by its runs. The keys are model directories. */
const threads = new Map<string, ClassifierThread>();
/** The runs of one process download serially, so that no file is downloaded twice. */
const downloadSerially = pLimit(1);

const FALLBACK_NOTICE = "Passages are ranked by their words, and only the sources' own wording is printed.";

function computeEntailmentProbability(logits: Logits): number {
  const total = Object.values(logits).reduce((sum, logit) => sum + Math.exp(logit), 0);
  return Math.exp(logits.entailment ?? -Infinity) / total;
}

/** One run's access to the reranker and the entailment model. If one is unavailable, it emits one notice. */
export class LocalModels {
  private readonly options: LocalModelOptions;
  private readonly availability = new Map<LanguageGroup, Promise<boolean>>();
  private hasEmittedNotice = false;

  constructor(options: LocalModelOptions) {
    this.options = options;
  }

  private emitNotice(problem: string): false {
    const { emit, signal } = this.options;
    if (!this.hasEmittedNotice && !signal.aborted) emit({ type: "notice", message: `${problem} ${FALLBACK_NOTICE}` });
    this.hasEmittedNotice = true;
    return false;
  }

  private reportFailure(error: unknown, group: LanguageGroup): false {
    const cause = truncateText(toSingleLine(getErrorMessage(error)), 200);
    return this.emitNotice(
      `The reranker and the entailment model are unavailable (${cause}); \`${formatSetupCommand(group)}\` retries.`,
    );
  }

  private async downloadMissingModels(specs: ModelSpec[], group: LanguageGroup): Promise<boolean> {
    const { env, confirmDownload } = this.options;
    const byteCount = countMissingBytes(specs, env);
    if (byteCount === 0) return true;
    if (!(await confirmDownload?.(byteCount)))
      return this.emitNotice(
        `The reranker and the entailment model are not installed; \`${formatSetupCommand(group)}\` downloads them.`,
      );
    // Without ONNX Runtime the download would be useless.
    const [{ downloadModels }] = await Promise.all([import("./download-models.ts"), loadRuntimeVersion()]);
    await downloadSerially(() => downloadModels(specs, this.options));
    return true;
  }

  private getThread(spec: ModelSpec): ClassifierThread {
    const directory = getModelDirectory(spec, this.options.env);
    return threads.getOrInsertComputed(
      directory,
      () => new ClassifierThread({ directory }, () => threads.delete(directory)),
    );
  }

  /** Downloads the models of `group` if needed, and starts loading them. Never rejects. */
  load(group: LanguageGroup): Promise<boolean> {
    return this.availability.getOrInsertComputed(group, async () => {
      try {
        const specs = Object.values(MODEL_CATALOG[group]);
        if (!(await this.downloadMissingModels(specs, group))) return false;
        for (const spec of specs) this.getThread(spec);
        return true;
      } catch (error) {
        return this.reportFailure(error, group);
      }
    });
  }

  private async classify(task: ModelTask, pairs: TextPair[], group: LanguageGroup): Promise<Logits[] | undefined> {
    const { signal } = this.options;
    const classifyIfLoaded = async (): Promise<Logits[] | undefined> =>
      (await this.load(group)) ? this.getThread(MODEL_CATALOG[group][task]).classify(pairs) : undefined;
    try {
      return await pTimeout(classifyIfLoaded(), { milliseconds: Infinity, signal });
    } catch (error) {
      signal.throwIfAborted();
      this.availability.set(group, Promise.resolve(this.reportFailure(error, group)));
      return undefined;
    }
  }

  /** The relevance logit of each [query, passage] pair. */
  readonly scoreRelevance: PairScorer = async (pairs, group) =>
    (await this.classify("reranker", pairs, group))?.flatMap(Object.values);

  /** The probability that each [premise, claim] pair is an entailment. */
  readonly scoreEntailment: PairScorer = async (pairs, group) =>
    (await this.classify("entailment", pairs, group))?.map(computeEntailmentProbability);
}

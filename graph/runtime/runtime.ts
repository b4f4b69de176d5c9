import { resolve } from "node:path";
import { getDataDirectory } from "../../src/config/environment.ts";
import type { Extractor } from "../../src/documents/extractor.ts";
import type { LocalModelOptions } from "../../src/inference/local-models.ts";
import type { Connection } from "../../src/model/connect-engine.ts";
import type { Setup } from "../../src/model/embedded/setup.ts";
import type { Engine } from "../../src/model/types.ts";
import { Store } from "../../src/store/store.ts";
import type { StoreOptions } from "../api.ts";
import type { EvidenceModels } from "./evidence-models.ts";

export const resolveDataDirectory = ({ home, env = process.env }: StoreOptions): string =>
  home ? resolve(home) : getDataDirectory(env);

/** Owns the store, the parser pool and the models. Each is imported and opened on first use, and closed on disposal. */
export class Runtime implements AsyncDisposable {
  readonly home: string;
  readonly resources = new AsyncDisposableStack();
  private readonly parent: Runtime | undefined;
  private openedStore: Store | undefined;
  private extractor: Promise<Extractor> | undefined;

  constructor(options: StoreOptions, parent?: Runtime) {
    this.home = resolveDataDirectory(options);
    this.parent = parent;
  }

  /** Returns a runtime for one of several concurrent jobs. It shares the database connection and the parser pool. */
  createScope(): Runtime {
    return new Runtime({ home: this.home }, this);
  }

  get store(): Store {
    this.openedStore ??= this.parent?.store.createView() ?? this.resources.use(new Store(this.home));
    return this.openedStore;
  }

  loadExtractor(): Promise<Extractor> {
    this.extractor ??=
      this.parent?.loadExtractor() ??
      import("../../src/documents/extractor.ts").then(({ Extractor }) =>
        this.resources.adopt(new Extractor(), (extractor) => extractor.close()),
      );
    return this.extractor;
  }

  /** The loaded models are shared by the whole process. Disposal cancels a download that this runtime started. */
  async loadEvidenceModels(language: string | undefined, options: LocalModelOptions): Promise<EvidenceModels> {
    const { createEvidenceModels } = await import("./evidence-models.ts");
    const controller = this.resources.adopt(new AbortController(), (abortController) => abortController.abort());
    return createEvidenceModels(language, { ...options, signal: AbortSignal.any([options.signal, controller.signal]) });
  }

  /** An engine is never shared between scopes, because it adapts to the options and replies of one run. */
  async connectEngine(connection: Connection, setup: Setup): Promise<Engine> {
    const { connectEngine } = await import("../../src/model/connect-engine.ts");
    return this.resources.adopt(await connectEngine(connection, setup), (engine) => engine.close?.());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.resources.disposeAsync();
  }
}

import { parentPort } from "node:worker_threads";
import { getErrorMessage } from "../errors.ts";
import type { Chunk } from "../types.ts";
import { type ExtractJob, extractLazily } from "./extract.ts";
import type { WorkerReply } from "./extractor.ts";
import { ExtractionError, MAX_TEXT_CHARS } from "./limits.ts";
import { FILE_OCR_TIMEOUT_MS, type OcrContext, ocrContext, WEB_OCR_TIMEOUT_MS } from "./ocr-context.ts";

const postReply = (value: WorkerReply): void => parentPort?.postMessage(value);

const PASSAGES_PER_MESSAGE = 200;

/** Sends the passages in batches, so that the worker never holds a second copy of a large document. */
async function runJob(job: ExtractJob): Promise<void> {
  const { metadata, passages } = await extractLazily(job);
  const batch: Chunk[] = [];
  let charCount = 0;
  for (const passage of passages) {
    charCount += passage.text.length;
    if (charCount > MAX_TEXT_CHARS)
      throw new ExtractionError({ code: "text_too_long", params: { count: MAX_TEXT_CHARS } });
    if (batch.push(passage) === PASSAGES_PER_MESSAGE) postReply({ passages: batch.splice(0) });
  }
  postReply({ passages: batch });
  postReply({ metadata });
}

const createOcrContext = ({ isFile }: ExtractJob): OcrContext => ({
  timeoutMs: isFile ? FILE_OCR_TIMEOUT_MS : WEB_OCR_TIMEOUT_MS,
  onProcessChange: (ocrProcessId) => postReply({ ocrProcessId }),
});

parentPort?.on("message", (job: ExtractJob) =>
  ocrContext.run(createOcrContext(job), runJob, job).catch((error) =>
    postReply({
      reason:
        error instanceof ExtractionError
          ? error.reason
          : { code: "damaged", params: { detail: getErrorMessage(error).slice(0, 100) } },
    }),
  ),
);

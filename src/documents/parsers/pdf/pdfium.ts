import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { ExtractionError, MB } from "../../limits.ts";

const MAX_HEAP_BYTES = 1024 * MB;
/** WebAssembly memory never shrinks, so an instance that has grown past this size is discarded. */
const MAX_REUSED_HEAP_BYTES = 128 * MB;
const OUTPUT_BYTES = 64;
const FPDF_ERR_PASSWORD = 4;

/** The C functions, without the wrappers that convert strings and booleans. */
type NativeFunctions = Record<Exclude<keyof WrappedPdfiumModule, "pdfium">, (...args: number[]) => number> & {
  malloc(byteCount: number): number;
  free(pointer: number): void;
  memory: WebAssembly.Memory;
};

/** An instance of the WebAssembly build of PDFium, which includes the CJK character maps and a renderer. */
export class Pdfium {
  readonly api: WrappedPdfiumModule;
  readonly native: NativeFunctions;
  /** The address of a buffer for output parameters. */
  readonly output: number;
  isOutOfMemory = false;
  private view: DataView;

  constructor(api: WrappedPdfiumModule) {
    this.api = api;
    this.native = api.pdfium.wasmExports as NativeFunctions;
    const { memory } = this.native;
    this.view = new DataView(memory.buffer);
    // The resource limits of a worker do not cover WebAssembly memory.
    memory.grow = (pageCount) => {
      this.isOutOfMemory = memory.buffer.byteLength + pageCount * 65536 > MAX_HEAP_BYTES;
      if (this.isOutOfMemory) throw new RangeError(`The heap exceeds ${MAX_HEAP_BYTES} bytes.`);
      const previousPageCount = WebAssembly.Memory.prototype.grow.call(memory, pageCount);
      this.view = new DataView(memory.buffer);
      return previousPageCount;
    };
    api.PDFiumExt_Init();
    this.output = this.native.malloc(OUTPUT_BYTES);
  }

  getFloat(index: number): number {
    return this.view.getFloat32(this.output + 4 * index, true);
  }

  getDouble(index: number): number {
    return this.view.getFloat64(this.output + 8 * index, true);
  }

  getInteger(index: number): number {
    return this.view.getInt32(this.output + 4 * index, true);
  }

  /** The result is a view, which is valid until the next call into PDFium. */
  getBytes(pointer: number, byteCount: number): Buffer {
    return Buffer.from(this.native.memory.buffer, pointer, byteCount);
  }

  /** `copyString` is a PDFium function that fills a buffer with a terminated string and returns its size in bytes. */
  readString(copyString: (pointer: number, byteCount: number) => number, encoding: BufferEncoding = "utf16le"): string {
    const byteCount = copyString(0, 0);
    const pointer = this.native.malloc(byteCount);
    copyString(pointer, byteCount);
    const text = this.getBytes(pointer, byteCount).toString(encoding);
    this.native.free(pointer);
    return text.replace(/\0$/, "");
  }
}

let idleInstance: Pdfium | undefined;

/** Opens `bytes` for the duration of `readDocument`. The instance is discarded after an error, which may corrupt it. */
export async function openDocument<Result>(
  bytes: Uint8Array,
  readDocument: (pdfium: Pdfium, document: number) => Promise<Result>,
): Promise<Result> {
  const reusedInstance = idleInstance;
  idleInstance = undefined;
  const pdfium = reusedInstance ?? new Pdfium(await init({ print() {}, printErr() {} }));
  const { native } = pdfium;
  try {
    const pointer = native.malloc(bytes.length);
    pdfium.getBytes(pointer, bytes.length).set(bytes);
    const document = native.FPDF_LoadMemDocument(pointer, bytes.length, 0);
    if (!document && native.FPDF_GetLastError() === FPDF_ERR_PASSWORD)
      throw new ExtractionError({ code: "encrypted_pdf" });
    if (!document) throw new Error("invalid PDF structure");
    const result = await readDocument(pdfium, document);
    if (pdfium.isOutOfMemory) throw new RangeError("An allocation failed.");
    native.FPDF_CloseDocument(document);
    native.free(pointer);
    if (native.memory.buffer.byteLength <= MAX_REUSED_HEAP_BYTES) idleInstance = pdfium;
    return result;
  } catch (cause) {
    throw pdfium.isOutOfMemory ? new ExtractionError({ code: "parse_memory" }, { cause }) : cause;
  }
}

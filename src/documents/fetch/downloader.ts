import { type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import manifest from "../../../package.json" with { type: "json" };
import type { Environment } from "../../config/environment.ts";
import { readProxySettings } from "../../config/proxy.ts";
import { getErrorMessage } from "../../errors.ts";
import { readLimitedBody } from "../../response-body.ts";
import {
  createTooLargeError,
  ExtractionError,
  FETCH_TIMEOUT_MS,
  MAX_DOWNLOAD_BYTES,
  MAX_HTML_BYTES,
} from "../limits.ts";
import { createProxyGuard, createPublicConnector } from "./address-guard.ts";

export interface Download {
  /** The final URL, after redirects. */
  url: string;
  bytes: Uint8Array;
  contentType: string;
}

const HEADERS = {
  "user-agent": `Mozilla/5.0 (compatible; Dossier/${manifest.version})`,
  accept: "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.8,*/*;q=0.5",
};

const NETWORK_ERROR_CODE =
  /^(E(AI_AGAIN|NOTFOUND|NET|HOST|CONN|TIMEDOUT|PIPE)|UND_ERR_(SOCKET|CONNECT_TIMEOUT|PRX_CONN))/;

export class Downloader {
  private readonly dispatcher: Dispatcher;

  constructor(allowPrivate: boolean, env: Environment = {}) {
    const proxySettings = readProxySettings(env);
    // `connect` applies to direct connections only, so the proxy itself may have a private address.
    const agent = new EnvHttpProxyAgent({
      ...proxySettings,
      ...(!allowPrivate && { connect: createPublicConnector() }),
    });
    const hasProxy = proxySettings.httpProxy || proxySettings.httpsProxy;
    this.dispatcher = hasProxy && !allowPrivate ? agent.compose(createProxyGuard()) : agent;
  }

  async download(url: string, signal: AbortSignal): Promise<Download> {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), FETCH_TIMEOUT_MS);
    try {
      const response = await fetch(url, {
        headers: HEADERS,
        dispatcher: this.dispatcher,
        signal: AbortSignal.any([signal, controller.signal]),
      });
      if (!response.ok) throw new ExtractionError({ code: "http_status", params: { status: response.status } });
      const contentType = response.headers.get("content-type") ?? "";
      if (/^(image|audio|video|font)\//.test(contentType))
        throw new ExtractionError({ code: "media_type", params: { contentType } });
      const maxBytes = /html|^text\//.test(contentType) ? MAX_HTML_BYTES : MAX_DOWNLOAD_BYTES;
      if (Number(response.headers.get("content-length")) > maxBytes) throw createTooLargeError(maxBytes);
      const bytes = await readLimitedBody(response.body, maxBytes);
      if (!bytes) throw createTooLargeError(maxBytes);
      return { url: response.url, bytes, contentType };
    } catch (error) {
      signal.throwIfAborted();
      if (controller.signal.aborted)
        throw new ExtractionError({ code: "download_timeout", params: { seconds: FETCH_TIMEOUT_MS / 1000 } });
      if (error instanceof ExtractionError) throw error;
      // `fetch` wraps connection errors, including those of the address guard.
      const { cause } = error as { cause?: { code?: string } };
      if (cause instanceof ExtractionError) throw cause;
      const code = NETWORK_ERROR_CODE.test(cause?.code ?? "") ? "connection_failed" : "system_error";
      throw new ExtractionError({ code, params: { detail: getErrorMessage(error) } });
    } finally {
      clearTimeout(timer);
      controller.abort();
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

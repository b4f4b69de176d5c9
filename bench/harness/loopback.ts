import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createGunzip } from "node:zlib";

export interface LoopbackServer {
  url: string;
  close(): Promise<void>;
}

export interface Exchange {
  url: URL;
  body: string;
  request: IncomingMessage;
  response: ServerResponse;
  sendJson(value: unknown, status?: number): void;
}

export async function startLoopbackServer(
  handleRequest: (exchange: Exchange) => unknown,
  port = 0,
): Promise<LoopbackServer> {
  const server = createServer(async (request, response) => {
    const sendJson = (value: unknown, status = 200): void => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    };
    try {
      const url = new URL(request.url ?? "/", `http://${request.headers.host}`);
      const body = await text(request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request);
      await handleRequest({ url, body, request, response, sendJson });
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendJson({ error: { message: String(error) } }, 500);
    }
  });
  server.requestTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

import { startServer } from "./test-environment.ts";

export const LANGFUSE_KEYS = { LANGFUSE_PUBLIC_KEY: "pk-hidden", LANGFUSE_SECRET_KEY: "sk-hidden" };

/** Mocks Langfuse's OTLP endpoint. Each entry of `spans` has its attributes as fields. */
export async function startTraceServer() {
  const [spans, bodies, authorizations] = [[], [], []];
  const { url } = await startServer(({ url: { pathname }, body, request, sendJson }) => {
    authorizations.push(request.headers.authorization);
    if (pathname !== "/api/public/otel/v1/traces") return sendJson({ data: [{ id: "p1" }] });
    bodies.push(body);
    for (const { attributes, ...span } of JSON.parse(body)
      .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans)
      .flatMap((scope) => scope.spans)) {
      spans.push({ ...span, ...Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue])) });
    }
    sendJson({});
  });
  return { url, spans, bodies, authorizations };
}

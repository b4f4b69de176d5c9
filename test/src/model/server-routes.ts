export const buildLmStudioRoutes = (models) => ({
  "/api/v1/models": typeof models === "function" ? models : { models },
  "*": { error: "Unexpected endpoint or method." },
});
export const buildModel = (key, context) => ({
  key,
  type: "llm",
  loaded_instances: context ? [{ id: key, config: { context_length: context } }] : [],
});
export const buildOllamaRoutes = (names, extraRoutes = {}) => ({
  "/api/tags": { models: names.map((name) => ({ name })) },
  "/api/ps": { models: [] },
  "/api/show": {},
  ...extraRoutes,
});

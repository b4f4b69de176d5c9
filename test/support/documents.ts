import { ask } from "../../graph/index.ts";
import { extractPassages } from "./mock-model.ts";
import { createTestEnvironment } from "./test-environment.ts";

export const LEASE_QUESTION = "What is the notice period of the lease?";

export const createLease = (dayCount) => `The notice period of the lease is ${dayCount} days.`;

export const listTitles = ({ sources }) => sources.map(({ title }) => title.replaceAll("\\", "/")).sort();

export const citeAllPassages = ({ prompt }) =>
  extractPassages(prompt)
    .map(({ number, text }) => `${text} [${number}]`)
    .join("\n\n");

/** A test environment whose model cites every passage in its prompt. */
export async function createDocumentEnvironment(script = {}) {
  const environment = await createTestEnvironment({
    script: { writer: citeAllPassages, analyst: citeAllPassages, ...script },
  });
  const { env, model, research } = environment;
  return {
    ...environment,
    researchDocuments: (...docs) => research(LEASE_QUESTION, { docs }),
    /** Returns the answer, and in `prompts` all the text that the model received for it. */
    askQuestion: async (options = {}, question = LEASE_QUESTION) => {
      const callCount = model.calls.length;
      const answer = await ask(question, { env, ...options });
      const prompts = model.calls.slice(callCount).map(({ prompt }) => prompt);
      return { ...answer, prompts: prompts.join("\n") };
    },
  };
}

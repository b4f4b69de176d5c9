import { z } from "zod";
import { DossierError } from "../errors.ts";
import { DEPTHS, type RunOptions, validateOptions } from "./options.ts";

const OPTION_TYPES = {
  depth: z.enum(DEPTHS),
  maxRounds: z.number(),
  clarify: z.boolean(),
  review: z.boolean(),
  search: z.array(z.string()),
  docs: z.array(z.string()),
  site: z.array(z.string()),
  block: z.array(z.string()),
  since: z.string(),
  language: z.string(),
  words: z.number(),
  agent: z.boolean(),
  agentModel: z.string(),
  maxSteps: z.number(),
  model: z.string(),
  baseUrl: z.string(),
  context: z.number(),
  embedded: z.boolean(),
  evidenceTokens: z.number(),
  parallel: z.number(),
} satisfies { [Name in keyof Required<RunOptions>]: z.ZodType<RunOptions[Name]> };

const addOptionCheck = (name: string, type: z.ZodType): z.ZodType =>
  type.superRefine((value, context) => {
    try {
      validateOptions({ [name]: value });
    } catch (error) {
      if (!(error instanceof DossierError)) throw error;
      context.addIssue({ code: "custom", message: error.message });
    }
  });

const checkedTypes = Object.entries(OPTION_TYPES).map(([name, type]) => [name, addOptionCheck(name, type)]);

/**
 * `RunOptions` with the rules and messages of `validateOptions`. Values are not normalised, so a caller can resolve
 * `docs` against its own base directory. Import this module lazily: it loads zod.
 */
export const runOptionsSchema = z.object(Object.fromEntries(checkedTypes) as typeof OPTION_TYPES).partial();

import { expect, test } from "vitest";
import { steps } from "../../../graph/index.ts";
import { BROAD_QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

test("an unparsable reply gets one correction, then a recorded default", async () => {
  const { research, model, home } = await createTestEnvironment({
    script: { strategist: "I think it is tall.", researcher: "The evidence is insufficient." },
  });
  const { id, status } = await research();
  expect([status, model.getCalls("strategist").length, model.getCalls("researcher").length]).toEqual([
    "completed",
    2,
    2,
  ]);
  expect((await steps(id, { home })).filter(({ kind }) => kind === "notice")).toHaveLength(2);
});

test("a query that lacks the subject is also searched with it", async () => {
  const { research, queries } = await createTestEnvironment({
    script: { strategist: "PLAN:\n1. Lamp | fuel\n- a detail\n2. Tower | Varnholm tower" },
  });
  await research(BROAD_QUESTION);
  expect(queries.slice(1).sort()).toEqual(["Varnholm Lighthouse fuel", "Varnholm tower", "fuel"]);
});

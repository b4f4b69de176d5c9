import { expect, test, vi } from "vitest";
import { stubEvidenceModels } from "../../support/evidence-models.ts";
import { BROAD_QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

test("a replayed researcher step ranks only for the final assignment: once by section and once by the question", async () => {
  const { research, resume, model } = await createTestEnvironment();
  const { reranker } = stubEvidenceModels();
  const { rerank } = reranker;
  const rerankSpy = vi.spyOn(reranker, "rerank");
  rerankSpy.mockImplementation((requests) =>
    model.getCalls("researcher").length > 0 ? Promise.reject(new Error("reranker failure")) : rerank(requests),
  );
  const { id, status } = await research(BROAD_QUESTION);
  expect(status).toBe("failed");

  rerankSpy.mockClear().mockImplementation(rerank);
  expect((await resume(id)).status).toBe("completed");
  // Requests with maxPerPage belong to page admission.
  const batches = rerankSpy.mock.calls.map(([requests]) => requests).filter(([request]) => !request.maxPerPage);
  expect(batches.map(({ length }) => length)).toEqual([3, 2]);
  expect(model.getCalls("researcher")).toHaveLength(1);
});

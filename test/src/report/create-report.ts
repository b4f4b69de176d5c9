export function createReport(reportFields = {}, claimFields = {}) {
  const text = "The tower is 47 metres tall.";
  const source = { id: 1, title: "Varnholm Lighthouse", url: "https://coast.example/lighthouse" };
  const claim = {
    text,
    verdict: "supported",
    citations: [{ passageId: 1, source, heading: "", quote: text }],
    ...claimFields,
  };
  return {
    title: "Tower",
    answer: [{ kind: "paragraph", lines: [[claim]] }],
    sections: [],
    disagreements: [],
    gaps: [],
    removed: ["It is red.", "It leans."].map((removedText) => ({ text: removedText, reason: "unsupported" })),
    pagesRead: 5,
    ...reportFields,
  };
}

import { strToU8, zipSync } from "fflate";
import { buildPdf } from "../../bench/harness/pdf.ts";

export { buildPdf };

export const buildEncryptedPdf = () =>
  buildPdf(
    [["Secret"]],
    `/ID [<${"1".repeat(32)}> <${"1".repeat(32)}>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"a".repeat(64)}> /U <${"b".repeat(64)}> >>`,
  );

export function buildDocx(heading, paragraph) {
  const buildParagraph = (text, style = "") => `<w:p>${style}<w:r><w:t>${text}</w:t></w:r></w:p>`;
  const body = buildParagraph(heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>') + buildParagraph(paragraph);
  const document = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`;
  return Buffer.from(zipSync({ "word/document.xml": strToU8(document) }, { level: 1 }));
}

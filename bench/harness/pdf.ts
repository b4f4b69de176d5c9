export interface PdfPage {
  /** The content stream, in Latin-1. The fonts F1 and F2 are Helvetica and Helvetica-Bold. */
  content: string;
  /** Further entries of the page dictionary. */
  entries?: string;
}

export interface PdfOptions {
  /** Further indirect objects, numbered from `FIRST_CUSTOM_OBJECT`. */
  objects?: string[];
  /** Further entries of the font resources, the catalog and the trailer. */
  fonts?: string;
  catalog?: string;
  trailer?: string;
}

export const FIRST_CUSTOM_OBJECT = 5;

export const formatPdfString = (text: string): string => `(${text.replace(/[()\\]/g, "\\$&")})`;
export const formatPdfStream = (content: string): string =>
  `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;

/** Builds a PDF with one page per entry of `pages`, each a list of text lines. */
export const buildPdf = (pages: string[][], trailer = ""): Buffer =>
  assemblePdf(
    pages.map((lines) => ({
      content: `BT /F1 9 Tf 11 TL 20 770 Td ${lines.map((line) => `${formatPdfString(line)} '`).join(" ")} ET`,
    })),
    { trailer },
  );

export function assemblePdf(pages: PdfPage[], options: PdfOptions = {}): Buffer {
  const { objects: customObjects = [], fonts = "", catalog = "", trailer = "" } = options;
  const getPageObject = (index: number): number => FIRST_CUSTOM_OBJECT + customObjects.length + index * 2;
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${getPageObject(index)} 0 R`).join(" ")}] >>`,
    ...["Helvetica", "Helvetica-Bold"].map(
      (name) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`,
    ),
    ...customObjects,
    ...pages.flatMap(({ content, entries = "" }, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R /F2 4 0 R ${fonts} >> >> /Contents ${getPageObject(index) + 1} 0 R ${entries} >>`,
      formatPdfStream(content),
    ]),
  ];
  let body = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const offset = body.length;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${offsets.join("")}`;
  return Buffer.from(
    `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF`,
    "latin1",
  );
}

import type { FormField } from "./form-fields.ts";
import { type Box, createBox, type Projection } from "./geometry.ts";
import type { Pdfium } from "./pdfium.ts";

const SUBTYPES = { strikeOut: 12, widget: 20 };
const FIELD_TYPES = { checkbox: 2, radioButton: 3, comboBox: 4, listBox: 5, text: 6 };
/** The Hidden and NoView annotation flags. */
const HIDDEN_FLAGS = 2 | 32;
const PASSWORD_FLAG = 1 << 13;

export interface PageAnnotations {
  fields: FormField[];
  /** The lines of strikeout annotations. */
  strikeRules: Box[];
}

function readFieldValue(pdfium: Pdfium, form: number, widget: number): string | boolean | undefined {
  const { native } = pdfium;
  const type = native.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === FIELD_TYPES.checkbox || type === FIELD_TYPES.radioButton)
    return !/^(Off)?$/.test(
      pdfium.readString((...buffer) => pdfium.api.FPDFAnnot_GetStringValue(widget, "AS", ...buffer)),
    );
  if (type === FIELD_TYPES.comboBox || type === FIELD_TYPES.listBox) {
    // The value of a choice field is an export code, which may differ from the displayed label.
    const labels = Array.from({ length: native.FPDFAnnot_GetOptionCount(form, widget) }, (_, index) => index)
      .filter((index) => native.FPDFAnnot_IsOptionSelected(form, widget, index))
      .map((index) =>
        pdfium.readString((...buffer) => native.FPDFAnnot_GetOptionLabel(form, widget, index, ...buffer)),
      );
    if (labels.length > 0) return labels.join(", ");
  } else if (type !== FIELD_TYPES.text || native.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FLAG) {
    return undefined;
  }
  return pdfium.readString((...buffer) => native.FPDFAnnot_GetFormFieldValue(form, widget, ...buffer)).trim();
}

/** `form` is the form handle of the document, or 0 if it has no form. */
export function readAnnotations(pdfium: Pdfium, page: number, form: number, project: Projection): PageAnnotations {
  const { native, output } = pdfium;
  const annotations: PageAnnotations = { fields: [], strikeRules: [] };
  const getBox = (firstIndex: number, secondIndex: number): Box =>
    createBox(
      project(pdfium.getFloat(firstIndex), pdfium.getFloat(firstIndex + 1)),
      project(pdfium.getFloat(secondIndex), pdfium.getFloat(secondIndex + 1)),
    );
  for (let index = 0, count = native.FPDFPage_GetAnnotCount(page); index < count; index++) {
    const annotation = native.FPDFPage_GetAnnot(page, index);
    const subtype = native.FPDFAnnot_GetFlags(annotation) & HIDDEN_FLAGS ? 0 : native.FPDFAnnot_GetSubtype(annotation);
    if (subtype === SUBTYPES.strikeOut)
      for (let quad = 0; native.FPDFAnnot_GetAttachmentPoints(annotation, quad, output); quad++) {
        const box = getBox(0, 6);
        const y = (box.top + box.bottom) / 2;
        annotations.strikeRules.push({ ...box, top: y, bottom: y });
      }
    const value = subtype === SUBTYPES.widget && form ? readFieldValue(pdfium, form, annotation) : undefined;
    if (value !== undefined) {
      const readName = (getName: (...args: number[]) => number): string =>
        pdfium.readString((...buffer) => getName(form, annotation, ...buffer));
      const name = readName(native.FPDFAnnot_GetFormFieldAlternateName) || readName(native.FPDFAnnot_GetFormFieldName);
      native.FPDFAnnot_GetRect(annotation, output);
      annotations.fields.push({ ...getBox(0, 2), name, value });
    }
    native.FPDFPage_CloseAnnot(annotation);
  }
  return annotations;
}

import { posix } from "node:path";
import { ExtractionError } from "../limits.ts";
import { decodeXml, findChild, streamElements, type XmlElement } from "./xml.ts";
import { ZipArchive } from "./zip-archive.ts";

const OLE_SIGNATURE = "d0cf11e0";

export interface Relationship {
  id: string;
  /** The last segment of the type's URI, which the strict and transitional formats share. */
  type: string;
  path: string;
}

/** An encrypted Office file is an OLE container, as are the formats before 2007. */
export const isOleFile = (bytes: Uint8Array): boolean =>
  Buffer.from(bytes.subarray(0, 4)).toString("hex") === OLE_SIGNATURE;

export function rejectOleFile(bytes: Uint8Array, legacyExtension: string): void {
  if (isOleFile(bytes))
    throw new ExtractionError({ code: "encrypted_or_legacy_office", params: { extension: legacyExtension } });
}

/** A ZIP archive of XML parts. */
export class OfficePackage extends ZipArchive {
  streamPart(path: string, ...names: string[]): Generator<XmlElement, void> {
    return streamElements(decodeXml(this.readChunks(path)), ...names);
  }

  /** Like `streamPart`, for a part that may be absent. */
  listElements(path: string | undefined, ...names: string[]): XmlElement[] {
    return path && this.hasEntry(path) ? [...this.streamPart(path, ...names)] : [];
  }

  /** `partPath` is "" for the relationships of the package. */
  listRelationships(partPath: string): Relationship[] {
    const directory = posix.dirname(partPath);
    const path = posix.join(directory, "_rels", `${posix.basename(partPath)}.rels`);
    return this.listElements(path, "Relationship").map(({ attributes: { Id = "", Type = "", Target = "" } }) => ({
      id: Id,
      type: posix.basename(Type),
      path: posix.resolve("/", directory, Target.replaceAll("\\", "/")).slice(1),
    }));
  }

  findMainPart(defaultPath: string): string {
    return findPartPath(this.listRelationships(""), "officeDocument") ?? defaultPath;
  }
}

export const findPartPath = (relationships: Relationship[], type: string): string | undefined =>
  relationships.find((relationship) => relationship.type === type)?.path;

export const getValue = (element: XmlElement | undefined, ...path: string[]): string | undefined =>
  findChild(element, ...path)?.attributes.val;

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true" || value === "on";

/** Reads a property such as `<b/>` or `<b val="0"/>`. Returns undefined if `properties` does not set it. */
export function getToggle(properties: XmlElement | undefined, name: string): boolean | undefined {
  const toggle = findChild(properties, name);
  return toggle && isTrue(toggle.attributes.val ?? "1");
}

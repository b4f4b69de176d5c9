import type { Block, HeadingPath } from "../../types.ts";

export const PATH_SEPARATOR = " › ";

interface Section {
  level: number;
  path: HeadingPath;
  parent?: Section;
  isUsed?: boolean;
}

/** Tracks the heading path while a parser reads a document in order. */
export class HeadingStack {
  private section: Section = { level: 0, path: { heading: "" }, isUsed: true };

  get path(): HeadingPath {
    this.section.isUsed = true;
    return this.section.path;
  }

  /** Ends every open section at `level` or deeper, and starts a new one. */
  pushHeading(level: number, text: string): void {
    let parent = this.section;
    while (parent.parent && parent.level >= level) parent = parent.parent;
    const { heading, parentHeadings = [] } = parent.path;
    const path = { heading: text, ...(heading && { parentHeadings: [...parentHeadings, heading] }) };
    parent.isUsed = true;
    this.section = { level, path, parent };
  }

  /** Returns the last heading as a block, if a heading at `level` would end its section before any text. */
  takeUnusedHeading(level = 0): Block[] {
    const { section } = this;
    if (section.isUsed || section.level < level || !section.parent) return [];
    section.isUsed = true;
    return [{ text: section.path.heading, ...section.parent.path }];
  }

  /** Returns a function that ends the sections started since this call, and returns `takeUnusedHeading()` for them. */
  openScope(): () => Block[] {
    const { section } = this;
    return () => {
      const blocks = this.section === section ? [] : this.takeUnusedHeading();
      this.section = section;
      return blocks;
    };
  }
}

/** What an export says. It holds no figure and no date, so it changes only when a decision does. */
import { groupBy } from '../base/collections';
import { sum } from '../base/statistics';
import { withoutEscapes } from '../library/rule-files/globs';
import { enclose, type ExportSettings } from '../library/rule-files/markers';
import { scopedPath, type Layout } from './formats';

/** In bytes. Codex stops reading at 32 KiB, and the team's own rules come first. */
export const BUDGET = { usual: 8000, least: 400, most: 100_000 } as const;

interface Advice {
  readonly id: string;
  readonly text: string;
  /** Sorted. None means everywhere. */
  readonly globs: readonly string[];
}

/** All of its text has been made inert. */
export interface Contents {
  readonly lessons: readonly Advice[];
  readonly instruction?: string;
}

export interface Page {
  readonly path: string;
  /** With its fences and a last line feed. Empty when the format needs none. */
  readonly frontMatter: string;
  /** What goes between the markers. */
  readonly body: string;
}

const TITLE = '## Lessons learned in this repository';

/** Takes each lesson that still fits, in their order, and then the instruction. */
export function withinBudget(
  { lessons, instruction }: Contents,
  { layout, settings }: { readonly layout: Layout; readonly settings: ExportSettings },
): Contents {
  function fits(contents: Contents): boolean {
    const sizes = pagesOf(layout, contents).map((page) =>
      Buffer.byteLength(newFile(page, settings)),
    );
    // Fixed files are copies, of which an agent reads one.
    return sum(layout.kind === 'fixed' ? sizes.slice(0, 1) : sizes) <= settings.budget;
  }

  const kept: Advice[] = [];
  for (const lesson of lessons) if (fits({ lessons: [...kept, lesson] })) kept.push(lesson);
  return fits({ lessons: kept, instruction }) ? { lessons: kept, instruction } : { lessons: kept };
}

export function pagesOf(layout: Layout, contents: Contents): Page[] {
  const sections = sectionsOf(contents);
  if (sections.length === 0) return [];

  if (layout.kind === 'per-scope') {
    return sections.map(({ globs, text }) => ({
      path: scopedPath(layout, globs),
      frontMatter: fenced(layout.frontMatter(globs)),
      body: `${TITLE}\n\n${text}`,
    }));
  }
  const parts = sections.map(({ globs, text }) =>
    globs.length === 0 ? text : `### In \`${globs.map(withoutEscapes).join('`, `')}\`\n\n${text}`,
  );
  const body = [TITLE, ...parts].join('\n\n');
  return layout.kind === 'shared'
    ? [{ path: layout.path, frontMatter: '', body }]
    : layout.paths.map((path) => ({ path, frontMatter: fenced(layout.frontMatter), body }));
}

export function newFile({ frontMatter, body }: Page, settings: ExportSettings): string {
  return `${frontMatter && `${frontMatter}\n`}${enclose(body, settings)}\n`;
}

/** One for each scope, with what applies everywhere first. */
function sectionsOf({ lessons, instruction }: Contents): Pick<Advice, 'globs' | 'text'>[] {
  const byId = lessons.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const byScope = groupBy(byId, ({ globs }) => globs.join('\n'));

  return [...new Set(['', ...byScope.keys()])].sort().flatMap((scope) => {
    const own = byScope.get(scope) ?? [];
    const bullets = own.map(({ text }) => `- ${text}`).join('\n');
    const opening = scope === '' && instruction && `When fixing a bug or a test: ${instruction}`;
    const text = [opening, bullets].filter(Boolean).join('\n\n');
    return text === '' ? [] : [{ globs: own[0]?.globs ?? [], text }];
  });
}

function fenced(lines: readonly string[]): string {
  return lines.length === 0 ? '' : ['---', ...lines, '---', ''].join('\n');
}

/** Where each agent looks for rules, and how it is told which files they apply to. */
import { pageId } from '../base/text/front-matter';
import { asCommaList, asIgnorePattern } from '../library/rule-files/globs';

export const EXPORT_FORMATS = [
  'agents-md',
  'claude',
  'copilot',
  'cursor',
  'cline',
  'skill',
] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface Format {
  readonly layout: Layout;
  /** The guides that this agent reads anyway. */
  readonly guides: readonly string[];
}

export type Layout = SharedFile | FilePerScope | FixedFiles;

/** One block in a file that is the user's. */
interface SharedFile {
  readonly kind: 'shared';
  readonly path: string;
}

interface FilePerScope {
  readonly kind: 'per-scope';
  readonly folder: string;
  readonly extension: string;
  /** No globs means everywhere. They come escaped for picomatch, which Cline uses. */
  readonly frontMatter: (globs: readonly string[]) => string[];
}

interface FixedFiles {
  readonly kind: 'fixed';
  readonly paths: readonly string[];
  readonly frontMatter: readonly string[];
}

const NAME = 'grpo-lessons';

const pathsList = (globs: readonly string[]): string[] =>
  globs.length === 0 ? [] : ['paths:', ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)];

export const FORMATS: Readonly<Record<ExportFormat, Format>> = {
  'agents-md': {
    layout: { kind: 'shared', path: 'AGENTS.md' },
    guides: ['AGENTS.md'],
  },
  // Never CLAUDE.md: once that exists, Claude Code stops reading the team's AGENTS.md.
  claude: {
    layout: {
      kind: 'per-scope',
      folder: '.claude/rules',
      extension: '.md',
      frontMatter: (globs) => pathsList(globs.map(asIgnorePattern)),
    },
    guides: ['CLAUDE.md', '.claude/CLAUDE.md'],
  },
  copilot: {
    layout: {
      kind: 'per-scope',
      folder: '.github/instructions',
      extension: '.instructions.md',
      frontMatter: (globs) => [`applyTo: ${JSON.stringify(asCommaList(globs) || '**')}`],
    },
    guides: ['.github/copilot-instructions.md', 'AGENTS.md'],
  },
  cursor: {
    layout: {
      kind: 'per-scope',
      folder: '.cursor/rules',
      extension: '.mdc',
      // This is not YAML to Cursor, which would take quotes for part of a glob.
      frontMatter: (globs) => [
        'description: Lessons learned in this repository',
        ...(globs.length > 0 ? [`globs: ${asCommaList(globs)}`] : []),
        `alwaysApply: ${globs.length === 0}`,
      ],
    },
    guides: ['.cursorrules', 'AGENTS.md'],
  },
  cline: {
    layout: { kind: 'per-scope', folder: '.clinerules', extension: '.md', frontMatter: pathsList },
    guides: ['.clinerules'],
  },
  skill: {
    layout: {
      kind: 'fixed',
      paths: [`.claude/skills/${NAME}/SKILL.md`, `.agents/skills/${NAME}/SKILL.md`],
      frontMatter: [
        `name: ${NAME}`,
        'description: Lessons learned in this repository. Use before changing its code.',
      ],
    },
    guides: [],
  },
};

/** A scope's file keeps its name whatever other scopes come and go. */
export function scopedPath({ folder, extension }: FilePerScope, globs: readonly string[]): string {
  const all = globs.join('\n');
  const suffix = all === '' ? '' : `-${pageId({ text: all, file: all, fallback: 'files' })}`;
  return `${folder}/${NAME}${suffix}${extension}`;
}

/** Whether an export of this layout could have given a file this name. */
export function isScopedName({ extension }: FilePerScope, name: string): boolean {
  const stem = name.slice(0, -extension.length);
  return name.endsWith(extension) && new RegExp(`^${NAME}(-[a-z\\d-]+)?$`).test(stem);
}

/** A glob for all such names. */
export function scopedPattern({ extension }: FilePerScope): string {
  return `${NAME}*${extension}`;
}

import { parsePage } from '../../base/text/front-matter';
import { splitList } from '../../base/text/front-matter-value';
import { withLineFeeds } from '../../base/text/saved-text';
import { isRuleFile } from '../../workspace/export-paths';
import { withoutEscapes } from './globs';

/** The files that a rules file applies to. */
export interface Scope {
  /** Globs. None means everywhere, unless there is a flaw. */
  readonly paths: readonly string[];
  /** Why its rules cannot be given paths. */
  readonly flaw?: string;
}

/** Claude Code's and Cline's, Cursor's, and Copilot's, in lower case. */
const GLOB_KEYS = ['paths', 'globs', 'applyto'] as const;
const GLOB_KEY = /(?:^|[{,])[ \t]*["']?(?:paths|globs|applyTo)["']?[ \t]*:/im;
const EVERYTHING = /^(?:\*|\*\*|\*\*\/\*|\*\*\/\*\.\*)$/;
const AGENT_FOLDER = /(?:^|\/)\.(?:claude|clinerules|continue|cursor|github|windsurf)\/.*/;

export function scopeOf(path: string, text: string): Scope {
  const folder = folderRuledBy(path).replace(/[\\*?{}!]/g, '\\$&');
  const scope = declaredIn(withLineFeeds(text));
  if (folder === '' || scope.flaw) return scope;
  if (scope.paths.length === 0) return { paths: [`${folder}/**`] };
  return {
    paths: scope.paths.map((glob) => `${folder}/${glob.includes('/') ? '' : '**/'}${glob}`),
  };
}

/** A guide in a subfolder speaks for that folder. Any other file, such as docs/style.md, for all. */
function folderRuledBy(path: string): string {
  if (!isRuleFile(path)) return '';
  return path.replace(AGENT_FOLDER.test(path) ? AGENT_FOLDER : /(?:^|\/)[^/]*$/, '');
}

function declaredIn(text: string): Scope {
  const keys = [...GLOB_KEYS, 'alwaysapply'] as const;
  const { value: page, flaws } = parsePage(text, keys, { allowsProse: true });
  if (String(page?.fields.alwaysapply?.value).toLowerCase() === 'true') return { paths: [] };

  const fields = GLOB_KEYS.flatMap((key) => page?.fields[key] ?? []);
  if (fields.length === 0 && GLOB_KEY.test(page?.head.join('\n') ?? text)) {
    const error = flaws.find(({ severity }) => severity === 'error');
    const cause = error
      ? `Line ${error.line}: ${error.message}`
      : 'Give them a key at the top level.';
    return { paths: [], flaw: `its paths cannot be read. ${cause}` };
  }

  const listed = fields.flatMap(({ value }) => value).flatMap(splitList);
  const globs = listed
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => withoutEscapes(glob).replace(/^\.?\//, ''));
  if (globs.length === 0 && listed.length > 0) {
    return { paths: [], flaw: "its paths only exclude files, which a lesson's cannot" };
  }
  return { paths: globs.some((glob) => EVERYTHING.test(glob)) ? [] : [...new Set(globs)].sort() };
}

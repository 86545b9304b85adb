import { Fault } from '../base/fault';
import { isBuiltOrBorrowed } from '../base/source-kinds';
import { count, decodeText, isBinary } from '../base/text/text';
import type { Config } from '../library/config';
import { lessonIndexOf } from '../library/lessons/lesson-index';
import { mayMatch } from '../library/lessons/repository-files';
import type { Library } from '../library/library';
import { record } from '../library/record';
import type { RuleFile } from '../library/rule-files/matching';
import { isExportPath, isRuleFile } from '../workspace/export-paths';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { UnsavedFile } from '../workspace/snapshot/unsaved';
import { withSnapshot } from '../workspace/workspace';
import { LIBRARY_FULL, takeIn, type FoundRule, type Intake } from './intake';
import { openFiles, type OpenFiles } from './open-files';
import type { ExportPorts } from './ports';

export interface ImportRequest {
  /** By default, every rules file that git does not ignore. */
  readonly file?: string;
  /** Only the rules that hold these lines of `file`. */
  readonly lines?: readonly number[];
  /** Only the rules that a dry run gave these lesson ids. */
  readonly lessons?: readonly string[];
  readonly dryRun?: boolean;
  /** A dry run to choose from, which also offers the rules that the library has no room for. */
  readonly listOnly?: boolean;
  readonly unsaved?: readonly UnsavedFile[];
}

export interface Import {
  readonly files: readonly string[];
  readonly rules: readonly FoundRule[];
  readonly notes: readonly string[];
}

interface Sources {
  readonly sources: readonly RuleFile[];
  readonly notes: readonly string[];
}

/** Puts the bullets of rules files on trial as lessons. It never edits those files. */
export async function importRules(ports: ExportPorts, request: ImportRequest): Promise<Import> {
  const { store, workspace, ruleFiles } = ports;
  const config = (await store.config()).lessons;
  const [leftOut] = await store.leftOut();
  if (leftOut) throw new Fault('store', 'Nothing was imported.', leftOut.message);

  const readFrom = async (snapshot: Snapshot): Promise<Sources & Pick<OpenFiles, 'whole'>> => {
    const files = await openFiles(ruleFiles, { snapshot, unsaved: request.unsaved });
    const { whole } = files;
    if (request.file === undefined) return { whole, ...(await readAll(files)) };
    return { whole, sources: [await readNamed(request.file, files)], notes: [] };
  };
  const { whole, sources, notes } = await withSnapshot(workspace, readFrom, request);

  function decide(library: Library): Intake {
    const { lessons } = lessonIndexOf(library);
    const active = lessons.filter(({ status }) => status !== 'retired');
    const room = request.listOnly ? Infinity : config.maxActive - active.length;
    return takeIn(sources, {
      library: lessons,
      mayMatch: (globs) => mayMatch(globs, whole),
      room,
      isWanted: ({ line, lastLine }, lesson) =>
        (request.lines?.some((wanted) => wanted >= line && wanted <= lastLine) ?? true) &&
        (request.lessons?.includes(lesson) ?? true),
    });
  }

  // Decided once outside the lock, so that an import with nothing to add creates no folder.
  let intake = decide(await store.library());
  checkLines(request, intake);
  if (!request.dryRun && !request.listOnly && intake.lessons.length > 0) {
    await record(ports, (library) => ({ addLessons: (intake = decide(library)).lessons }));
  }
  return {
    files: sources.map(({ path }) => path),
    rules: intake.rules,
    notes: [...notes, ...adviceOn(intake, config)],
  };
}

/** The outermost first, so that a rule which several files repeat is taken from the widest. */
async function readAll(files: OpenFiles): Promise<Sources> {
  const paths = files.whole.files.toSorted();
  const depth = (path: string): number => path.split('/').length + (path.startsWith('.') ? 0.5 : 0);
  const found = paths.filter((path) => isRuleFile(path) && !isBuiltOrBorrowed(path));
  // A snapshot holds no links, and one of these may lead to a file of any name.
  const linked = await Promise.all(['AGENTS.md', 'CLAUDE.md'].map(files.open));
  const targets = linked.map(({ path }) => path).filter((path) => paths.includes(path));

  const sources: RuleFile[] = [];
  const notes: string[] = [];
  for (const path of new Set([...targets, ...found.toSorted((a, b) => depth(a) - depth(b))])) {
    const source = await read(path, files);
    if (typeof source === 'string') notes.push(`${path} ${source}, and was passed over.`);
    else sources.push(source);
  }
  if (sources.length + notes.length > 0) return { sources, notes };
  throw new Fault(
    'usage',
    'This workspace has no AGENTS.md, CLAUDE.md or rules file.',
    'You can import the bullets of another Markdown file.',
    [{ kind: 'import-file' }],
  );
}

async function readNamed(path: string, files: OpenFiles): Promise<RuleFile> {
  const source = await read(path, files);
  if (typeof source !== 'string') return source;
  throw new Fault(
    'usage',
    `${path} ${source}.`,
    'Name a Markdown file of rules in this workspace.',
  );
}

/** The file, or why it cannot be imported. */
async function read(path: string, files: OpenFiles): Promise<RuleFile | string> {
  const entry = await files.open(path);
  if (entry.kind === 'refused') return entry.why;
  if (entry.kind === 'absent') return 'does not exist';
  if (entry.kind === 'folder') return 'is a folder';
  if (isExportPath(entry.path)) return 'is an export of lessons that the library has already';
  if (isBinary(entry.bytes)) return 'is binary or UTF-16';
  return { path: entry.path, text: decodeText(entry.bytes) };
}

function checkLines({ file, lines = [] }: ImportRequest, { rules }: Intake): void {
  const stray = lines.find(
    (at) => !rules.some(({ line, lastLine }) => at >= line && at <= lastLine),
  );
  if (stray === undefined) return;
  throw new Fault(
    'usage',
    `No rule is on line ${stray} of ${file}.`,
    'See their lines with --dry-run.',
  );
}

function adviceOn({ rules, lessons }: Intake, config: Config['lessons']): string[] {
  const isFull = rules.some((rule) => rule.outcome === 'skipped' && rule.reason === LIBRARY_FULL);
  return [
    lessons.length > config.trialsPerGroup &&
      `A solve tries at most ${count(config.trialsPerGroup, 'lesson')}, and its candidates go without the other rules on trial. Approve any that they must always have.`,
    isFull &&
      `The library holds at most ${config.maxActive} lessons. Retire some, or raise "maxActive" under "lessons" in .grpo/config.json.`,
  ].filter((note) => typeof note === 'string');
}

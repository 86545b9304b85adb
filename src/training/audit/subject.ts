/** The file under audit. */
import { posix } from 'node:path';
import { firstOfEach } from '../../base/collections';
import { Fault } from '../../base/fault';
import { sameBytes } from '../../base/patch';
import { decodeSaved } from '../../base/text/saved-text';
import type { RuleFiles } from '../../export/rule-files';
import { findBlock } from '../../library/rule-files/markers';
import { isExportPath, isRuleFile, mayHoldExport } from '../../workspace/export-paths';
import { withSnapshot } from '../../workspace/workspace';
import type { TrainingPorts } from '../ports';
import { passagesIn, type Passage } from './passages';

export interface Subject {
  /** Where any links end. */
  readonly path: string;
  /** Each name under which an agent finds it, the one that the user knows first. */
  readonly places: readonly [string, ...string[]];
  readonly text: string;
  /** A rule that the file repeats is one rule. */
  readonly passages: readonly Passage[];
  readonly hasExport: boolean;
}

/** In the order in which one is chosen. */
const USUAL_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  '.github/copilot-instructions.md',
  'GEMINI.md',
  '.cursorrules',
  '.clinerules',
  '.windsurfrules',
];

const NAME_ONE = 'Name a Markdown file of rules for an agent.';

/** The files that could be audited, the likeliest first. */
export async function listRuleFiles({ workspace, ruleFiles }: TrainingPorts): Promise<string[]> {
  const tracked = await withSnapshot(workspace, ({ files }) =>
    Promise.resolve(files.filter(isRuleFile)),
  );
  return withRules(ruleFiles, [...USUAL_FILES, ...tracked]);
}

async function withRules(ruleFiles: RuleFiles, names: readonly string[]): Promise<string[]> {
  const opened = await Promise.all(
    names.map(async (name) => ({ name, entry: await ruleFiles.open(name) })),
  );
  return firstOfEach(opened, ({ entry }) => entry.path)
    .filter(({ entry }) => entry.kind === 'file' && passagesIn(decodeSaved(entry.bytes)).length > 0)
    .map(({ name }) => name);
}

export async function findSubject(ruleFiles: RuleFiles, named?: string): Promise<Subject> {
  const name = named ?? (await withRules(ruleFiles, USUAL_FILES))[0];
  if (name !== undefined) return readSubject(ruleFiles, name);
  throw new Fault('usage', 'There is no AGENTS.md, CLAUDE.md or the like to audit.', NAME_ONE);
}

async function readSubject(ruleFiles: RuleFiles, name: string): Promise<Subject> {
  const refusal = (why: string, fix = NAME_ONE): Fault =>
    new Fault('usage', `${name} ${why}.`, fix);
  const entry = await ruleFiles.open(name);
  if (entry.kind === 'refused') throw refusal(entry.why);
  if (entry.kind !== 'file')
    throw refusal(entry.kind === 'absent' ? 'does not exist' : 'is a folder');
  if (!mayHoldExport(entry.path)) throw refusal('is not a rule file');
  if (isExportPath(entry.path)) {
    throw refusal('holds exported lessons', 'Measure those with an evaluation.');
  }

  const { path, bytes } = entry;
  const text = decodeSaved(bytes);
  const hasExport = findBlock(text, path) !== undefined;
  const passages = firstOfEach(passagesIn(text), ({ id }) => id);
  if (passages.length === 0) throw refusal('holds no rules of its own');

  const others = new Set(isRuleFile(path) ? [path] : []);
  for (const other of USUAL_FILES) {
    const found = await ruleFiles.open(other);
    if (found.kind !== 'file') continue;
    const imports = decodeSaved(found.bytes).match(/(?<=(?:^|\s)@)\S+/g) ?? [];
    const importsIt = imports.some((one) => posix.join(posix.dirname(other), one) === name);
    if (importsIt || sameBytes(found.bytes, bytes)) others.add(other);
  }
  others.delete(name);
  return { path, places: [name, ...others], text, passages, hasExport };
}

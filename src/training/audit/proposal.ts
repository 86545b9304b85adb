/** The change that an audit suggests. It is made afresh from today's files, so that later edits stay. */
import { Fault } from '../../base/fault';
import { unifiedDiff, type FileChange } from '../../base/patch';
import { decodeSaved } from '../../base/text/saved-text';
import { count } from '../../base/text/text';
import { readLosslessly } from '../../export/block';
import { exportLessons, type Export, type ExportRequest } from '../../export/export';
import type { ExportFormat } from '../../export/formats';
import { inert } from '../../export/inert';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import type { TrainingPorts } from '../ports';
import { isToBeCut, type Audit, type Proposal } from './audit';
import { auditOf } from './findings';
import { passagesIn, withoutPassages } from './passages';

export interface ApplyRequest {
  /** The file that the user has in mind. An audit of any other is refused. */
  readonly file?: string;
  /** The diff that the user saw. Any other is refused. */
  readonly previewed?: string;
}

interface Plan {
  readonly proposal: Proposal;
  readonly cutting: FileChange;
  readonly exporting?: ExportRequest;
}

/** The export that the same agent reads. Any other file goes with AGENTS.md. */
const FORMAT_BY_NAME: readonly (readonly [RegExp, ExportFormat])[] = [
  [/CLAUDE|\.claude\//, 'claude'],
  [/\.github\//, 'copilot'],
  [/\.cursor/, 'cursor'],
  [/\.clinerules\//, 'cline'],
];

export async function withProposal(ports: TrainingPorts, audit: Audit): Promise<Audit> {
  if (!audit.whole) return audit;
  try {
    return { ...audit, proposal: (await planFor(ports, audit))?.proposal ?? null };
  } catch (error) {
    // The result has been paid for, and is shown whatever state the files are in.
    if (!(error instanceof Fault)) throw error;
    return { ...audit, caveats: [...audit.caveats, `No diff can be proposed. ${error.message}`] };
  }
}

/** Writes what the latest finished audit proposes. `null` when that is nothing. */
export async function applyProposal(
  ports: TrainingPorts,
  { file, previewed }: ApplyRequest,
): Promise<Proposal | null> {
  const record = await ports.practice.readResult('audit');
  if (!record) throw new Fault('usage', 'No audit has finished here.', 'Run one first.');
  if (file !== undefined && (await ports.ruleFiles.open(file)).path !== record.ruleFile) {
    throw new Fault('usage', `The latest audit was of ${record.ruleFile}.`, `Audit ${file} first.`);
  }

  const plan = await planFor(ports, auditOf(record));
  if (previewed !== undefined && previewed !== plan?.proposal.diff) {
    throw new Fault('conflict', 'The files have changed since the preview.', 'Review it again.');
  }
  if (!plan) return null;
  if (plan.proposal.cut.length > 0) await ports.ruleFiles.write([plan.cutting]);
  if (plan.exporting) await exportLessons(ports, plan.exporting);
  return plan.proposal;
}

async function planFor(
  ports: TrainingPorts,
  { ruleFile, rules }: Audit,
): Promise<Plan | undefined> {
  const entry = await ports.ruleFiles.open(ruleFile);
  if (entry.kind !== 'file') return undefined;
  const { path, bytes } = entry;
  const { text, encode } = readLosslessly(bytes, path);

  // A rule that has been reworded since is no longer the one that was judged.
  const present = new Set(passagesIn(decodeSaved(bytes)).map(({ id }) => id));
  const cut = rules.filter((rule) => present.has(rule.id) && isToBeCut(rule)).map(({ id }) => id);
  const cutting = { path, before: bytes, after: encode(withoutPassages(text, new Set(cut))) };
  const [before, after] = [decodeSaved(bytes), decodeSaved(cutting.after)];

  const to = [FORMAT_BY_NAME.find(([name]) => name.test(path))?.[1] ?? 'agents-md'];
  const { added, exported } = await additions(ports, { to, unsaved: [{ path, text: after }] });
  if (cut.length + added.length === 0) return undefined;

  const written = exported?.changes ?? [];
  const changes = [
    { path, before, after: written.find((change) => change.path === path)?.after ?? after },
    ...written.filter((change) => change.path !== path),
  ]
    .filter((change) => change.before !== change.after)
    .map((change) => ({ path: change.path, before: change.before, after: change.after }));
  return {
    proposal: { summary: summaryOf({ cut, added }), cut, added, changes, diff: diffOf(changes) },
    cutting,
    exporting: exported && { to, previewed: exported.digest },
  };
}

/** An export, if it would bring a proven lesson that the agent does not read yet. */
async function additions(
  ports: TrainingPorts,
  request: ExportRequest,
): Promise<{ added: string[]; exported?: Export }> {
  const { lessons } = lessonIndexOf(await ports.store.library());
  const proven = lessons.filter(({ standing }) => standing === 'helps');
  if (proven.length === 0) return { added: [] };

  const exported = await exportLessons(ports, { ...request, dryRun: true });
  const ids = exported.formats.flatMap((format) => format.lessons);
  const isNew = (text: string): boolean =>
    exported.changes.some(({ before, after }) => after?.includes(text) && !before?.includes(text));
  const added = proven.filter(({ id, text }) => ids.includes(id) && isNew(inert(text)));
  return added.length > 0 ? { added: added.map(({ id }) => id), exported } : { added: [] };
}

function summaryOf({ cut, added }: Pick<Proposal, 'cut' | 'added'>): string {
  const cutting = `Cut ${count(cut.length, 'rule')}`;
  const lessons = count(added.length, 'proven lesson');
  if (added.length === 0) return `${cutting}.`;
  return cut.length === 0 ? `Add ${lessons}.` : `${cutting}, and add ${lessons}.`;
}

function diffOf(changes: Proposal['changes']): string {
  const bytes = (text: string | null): Buffer | null => (text === null ? null : Buffer.from(text));
  return unifiedDiff(
    changes.map(({ path, before, after }) => ({
      path,
      before: bytes(before),
      after: bytes(after),
    })),
  );
}

/** The change that an audit suggests. It is made afresh from today's files, so that later edits stay. */
import { Fault } from '../../base/fault';
import { textDiff, type FileChange } from '../../base/patch';
import { decodeSaved } from '../../base/text/saved-text';
import { count } from '../../base/text/text';
import { readLosslessly } from '../../export/block';
import { exportLessons, type Export, type ExportRequest } from '../../export/export';
import type { ExportFormat } from '../../export/formats';
import { inert } from '../../export/inert';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import type { UnsavedFile } from '../../workspace/snapshot/unsaved';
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

  const { added, written, exporting } = await additions(ports, { path, text: after });
  if (cut.length + added.length === 0) return undefined;

  const changes = [
    { path, before, after: written.find((change) => change.path === path)?.after ?? after },
    ...written.filter((change) => change.path !== path),
  ]
    .filter((change) => change.before !== change.after)
    .map((change) => ({ path: change.path, before: change.before, after: change.after }));
  return {
    proposal: { summary: summaryOf({ cut, added }), cut, added, changes, diff: textDiff(changes) },
    cutting,
    exporting,
  };
}

interface Additions {
  readonly added: readonly string[];
  readonly written: Export['changes'];
  readonly exporting?: ExportRequest;
}

const NO_ADDITIONS: Additions = { added: [], written: [] };

/** An export, if it would bring a proven lesson that the agent does not read yet. */
async function additions(ports: TrainingPorts, cut: UnsavedFile): Promise<Additions> {
  const { lessons } = lessonIndexOf(await ports.store.library());
  const proven = lessons.filter(({ standing }) => standing === 'helps');
  if (proven.length === 0) return NO_ADDITIONS;

  const to = [FORMAT_BY_NAME.find(([name]) => name.test(cut.path))?.[1] ?? 'agents-md'];
  const preview = (request: ExportRequest): Promise<Export> =>
    exportLessons(ports, { ...request, unsaved: [cut], dryRun: true });
  // An earlier export keeps its settings. A first one goes without the instruction, which is unproven.
  const isFirst = (await preview({ to, remove: true })).changes.length === 0;
  const request = isFirst ? { to, instruction: false } : { to };
  const { formats, changes, digest } = await preview(request);

  const isNew = (text: string): boolean =>
    changes.some(({ before, after }) => after?.includes(text) && !before?.includes(text));
  const added = proven
    .filter(({ id, text }) => formats[0]?.lessons.includes(id) && isNew(inert(text)))
    .map(({ id }) => id);
  const exporting = { ...request, previewed: digest };
  return added.length > 0 ? { added, written: changes, exporting } : NO_ADDITIONS;
}

function summaryOf({ cut, added }: Pick<Proposal, 'cut' | 'added'>): string {
  const cutting = `Cut ${count(cut.length, 'rule')}`;
  const lessons = count(added.length, 'proven lesson');
  if (added.length === 0) return `${cutting}.`;
  return cut.length === 0 ? `Add ${lessons}.` : `${cutting}, and add ${lessons}.`;
}

import { posix } from 'node:path';
import { Fault } from '../base/fault';
import { shortHash } from '../base/hash';
import { sameBytes, type FileChange, type Patch, type TextChange } from '../base/patch';
import type { Remedy } from '../base/remedy';
import { decodeSaved } from '../base/text/saved-text';
import type { ExportSettings } from '../library/rule-files/markers';
import type { Store } from '../library/store';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { UnsavedFile } from '../workspace/snapshot/unsaved';
import { withSnapshot } from '../workspace/workspace';
import { cautionsFor } from './cautions';
import { composeExport, type Composition, type ExportedFormat } from './composition';
import { BUDGET } from './contents';
import { findDestination, planFiles, type Destination } from './destination';
import { findEarlier, planStopping, type Earlier } from './earlier';
import { EXPORT_FORMATS, type ExportFormat } from './formats';
import { openFiles, requireCheckedOut, type OpenFiles } from './open-files';
import type { ExportPorts } from './ports';
import { findQualifying } from './qualifying';
import type { RuleFiles } from './rule-files';

export interface ExportRequest {
  /** By default, the formats that have been exported before and not removed. */
  readonly to?: readonly ExportFormat[];
  readonly remove?: boolean;
  readonly dryRun?: boolean;
  /** In bytes. Like `instruction`, it is by default as the last export had it. */
  readonly budget?: number;
  readonly instruction?: boolean;
  /** A dry run builds on this text. A real one refuses to write under it. */
  readonly unsaved?: readonly UnsavedFile[];
  /** A dry run's `digest`. The export is refused if it would now say something else. */
  readonly previewed?: string;
}

export interface Export {
  readonly formats: readonly ExportedFormat[];
  /** Formats that were committed, were not stopped, and have lost all of their files. */
  readonly lost: readonly ExportFormat[];
  /** Empty when every file is up to date. */
  readonly changes: readonly ExportChange[];
  /** What the user should know or do, in whole sentences. */
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
  readonly digest: string;
}

/** `null` means that the file does not exist. */
export interface ExportChange extends TextChange {
  /** The paths under which the editor holds unsaved text for it. */
  readonly unsaved: readonly string[];
}

interface Sources {
  readonly request: ExportRequest;
  readonly snapshot: Snapshot;
  readonly files: OpenFiles;
}

interface Target {
  readonly destination: Destination;
  readonly earlier: Earlier;
}

interface Draft extends Target, Composition {
  readonly settings: ExportSettings;
}

interface Drafted {
  readonly drafts: readonly Draft[];
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
}

const NOTHING: Composition = { pages: [], lessons: [], instruction: null, leftOut: [] };

/** Writes what is approved or proven where other agents read it. A refusal writes nothing. */
export async function exportLessons(ports: ExportPorts, request: ExportRequest): Promise<Export> {
  checkBudget(request.budget);
  const [leftOut] = await ports.store.leftOut();
  if (leftOut) throw new Fault('store', 'Nothing was exported.', leftOut.message);

  const exportFrom = async (snapshot: Snapshot): Promise<Export> => {
    const files = await openFiles(ports.ruleFiles, { snapshot, unsaved: request.unsaved });
    return writeExports(ports, { request, snapshot, files });
  };
  return withSnapshot(ports.workspace, exportFrom, request);
}

/** destinations → what qualifies → each format's pages → bytes. All is settled before any write. */
async function writeExports({ store, ruleFiles }: ExportPorts, sources: Sources): Promise<Export> {
  const { request, files } = sources;
  const { drafts, notes, remedies } = await draftExports(store, sources);

  // Links can lead two formats to one file, and the first has it.
  const byPath = new Map<string, FileChange>();
  const formats: ExportedFormat[] = [];
  for (const { destination, earlier, settings, pages, ...contents } of drafts) {
    const { kept, dropped } = await planFiles(destination, { pages, settings, files });
    const stopping = planStopping(destination.format, { ...earlier, remove: request.remove });
    for (const file of [...kept, ...dropped, stopping]) {
      byPath.set(file.path, byPath.get(file.path) ?? file);
    }
    const paths = [...new Set(kept.map(({ path }) => path))];
    formats.push({ format: destination.format, files: paths, ...contents });
  }
  const planned = [...byPath.values()];
  const patch = planned.filter(({ before, after }) => !sameBytes(before, after));

  const result: Export = {
    formats,
    lost: drafts.filter(isLost).map(({ destination }) => destination.format),
    changes: patch.map((change) => asText(change, files)),
    notes: [...notes, ...(await cautionsFor(formats, { planned, ruleFiles }))],
    remedies,
    digest: shortHash(JSON.stringify(drafts.map(({ pages }) => pages))),
  };
  if (request.dryRun) return result;

  refuseSurprises(result, request);
  await refuseLeftOut(patch, { ruleFiles, files });
  await ruleFiles.write(patch);
  return result;
}

async function targetsOf({ request, snapshot, files }: Sources): Promise<Target[]> {
  const { to, remove } = request;
  const formats = EXPORT_FORMATS.filter((format) => to?.includes(format) ?? true);
  const all = await Promise.all(
    formats.map(async (format) => {
      const destination = await findDestination(format, files);
      const earlier = await findEarlier(destination, {
        files,
        repository: snapshot.repository,
        remove,
      });
      return { destination, earlier };
    }),
  );
  const wanted = to ? all : all.filter(({ earlier }) => earlier.settings !== undefined);
  if (wanted.length > 0 || remove) return wanted;
  throw new Fault(
    'usage',
    all.some(({ earlier }) => earlier.stopped)
      ? 'Every export here has been stopped.'
      : 'Nothing has been exported here yet.',
    `Choose a format: ${EXPORT_FORMATS.join(', ')}.`,
    [{ kind: 'export' }],
  );
}

async function draftExports(store: Store, sources: Sources): Promise<Drafted> {
  const { request, snapshot, files } = sources;
  const blanks = (await targetsOf(sources)).map((target): Draft => ({
    ...NOTHING,
    ...target,
    settings: settingsFor(target, request),
  }));
  // Removal must work whatever state the library is in.
  if (request.remove) return { drafts: blanks, notes: [], remedies: [] };

  const staleBefore = blanks.flatMap(({ earlier }) => earlier.settings?.stale ?? []);
  const qualifying = await findQualifying(store, { snapshot, staleBefore });
  const drafts = blanks.map(async (blank): Promise<Draft> => {
    const settings = { ...blank.settings, stale: qualifying.stale };
    const composition = await composeExport(blank.destination, {
      qualifying,
      settings,
      snapshot,
      files,
    });
    return { ...blank, ...composition, settings };
  });
  return {
    drafts: await Promise.all(drafts),
    notes: qualifying.notes,
    remedies: qualifying.remedies,
  };
}

function settingsFor({ earlier: { settings } }: Target, request: ExportRequest): ExportSettings {
  return {
    budget: request.budget ?? settings?.budget ?? BUDGET.usual,
    instruction: request.instruction ?? settings?.instruction ?? true,
  };
}

function isLost({ destination, earlier, pages }: Draft): boolean {
  return earlier.wasCommitted && destination.exported.length === 0 && pages.length > 0;
}

/** Git would take a file written there for the whole of the team's, or not see it at all. */
async function refuseLeftOut(
  patch: Patch,
  { ruleFiles, files }: { readonly ruleFiles: RuleFiles; readonly files: OpenFiles },
): Promise<void> {
  const outermost = patch.map(async ({ path }) => {
    const folder = posix.dirname(path);
    return (await ruleFiles.open(folder)).kind === 'absent' ? folder : path;
  });
  requireCheckedOut(await Promise.all(outermost), files);
}

function checkBudget(budget: number | undefined): void {
  if (budget === undefined || (budget >= BUDGET.least && budget <= BUDGET.most)) return;
  const fix = `Give from ${BUDGET.least} to ${BUDGET.most}.`;
  throw new Fault('usage', `A budget of ${budget} bytes is out of range.`, fix);
}

function asText({ path, before, after }: FileChange, files: OpenFiles): ExportChange {
  return {
    path,
    before: before && decodeSaved(before),
    after: after && decodeSaved(after),
    unsaved: files.unsavedAs(path),
  };
}

function refuseSurprises({ changes, digest }: Export, { previewed = digest }: ExportRequest): void {
  const [unsaved] = changes.flatMap((change) => change.unsaved);
  if (unsaved !== undefined) {
    throw new Fault('conflict', `${unsaved} has unsaved edits.`, 'Save it, and export again.');
  }
  if (previewed !== digest) {
    throw new Fault('conflict', 'The lessons have changed since the preview.', 'Export again.');
  }
}

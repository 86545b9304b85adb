import { BUDGET } from '../../core/exports/contents';
import { EXPORT_FORMATS } from '../../core/exports/formats';
import type { ExportSettings } from '../../core/exports/markers';
import { Fault } from '../../core/fault';
import { shortHash } from '../../core/hash';
import { sameBytes, type FileChange } from '../../core/patch';
import type { Remedy } from '../../core/remedy';
import { decodeSaved } from '../../core/saved-text';
import type { Ports, Snapshot } from '../ports';
import { withSnapshot } from '../snapshots';
import type { Export, ExportChange, ExportedFormat, ExportRequest } from './api';
import { cautionsFor } from './cautions';
import { composeExport, type Composition } from './composition';
import { findDestination, planFiles, type Destination } from './destination';
import { withUnsaved, type OpenFiles } from './open-files';
import { findQualifying } from './qualifying';

interface Draft extends Composition {
  readonly destination: Destination;
  readonly settings: ExportSettings;
}

interface Drafted {
  readonly drafts: readonly Draft[];
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
}

const NOTHING: Composition = { pages: [], lessons: [], instruction: null, leftOut: [] };

/** destinations → what qualifies → each format's pages → bytes. All is settled before any write. */
export async function exportLessons(ports: Ports, request: ExportRequest): Promise<Export> {
  const { ruleFiles } = ports;
  checkBudget(request.budget);
  const files = await withUnsaved(ruleFiles, request.unsaved);
  const destinations = await destinationsFor(request, files);
  const { drafts, notes, remedies } = await draftExports(ports, { request, destinations, files });

  // Links can lead two formats to one file, and the first has it.
  const byPath = new Map<string, FileChange>();
  const formats: ExportedFormat[] = [];
  for (const { destination, settings, pages, ...contents } of drafts) {
    const { kept, dropped } = await planFiles(destination, { pages, settings, files });
    for (const file of [...kept, ...dropped]) byPath.set(file.path, byPath.get(file.path) ?? file);
    const paths = [...new Set(kept.map(({ path }) => path))];
    formats.push({ format: destination.format, files: paths, ...contents });
  }
  const planned = [...byPath.values()];
  const patch = planned.filter(({ before, after }) => !sameBytes(before, after));

  const result: Export = {
    formats,
    changes: patch.map((change) => asText(change, files)),
    notes: [...notes, ...(await cautionsFor(formats, { planned, ruleFiles }))],
    remedies,
    digest: shortHash(JSON.stringify(drafts.map(({ pages }) => pages))),
  };
  if (request.dryRun) return result;

  refuseSurprises(result, request);
  await ruleFiles.write(patch);
  return result;
}

async function destinationsFor(
  { to, remove }: ExportRequest,
  files: OpenFiles,
): Promise<Destination[]> {
  const formats = EXPORT_FORMATS.filter((format) => to?.includes(format) ?? true);
  const all = await Promise.all(formats.map((format) => findDestination(format, files)));
  const wanted = to ? all : all.filter(({ exported }) => exported.length > 0);
  if (wanted.length > 0 || remove) return wanted;
  throw new Fault(
    'usage',
    'Nothing has been exported here yet.',
    `Choose a format: ${EXPORT_FORMATS.join(', ')}.`,
    [{ kind: 'export' }],
  );
}

async function draftExports(
  { workspace, store }: Ports,
  options: {
    readonly request: ExportRequest;
    readonly destinations: readonly Destination[];
    readonly files: OpenFiles;
  },
): Promise<Drafted> {
  const { request, destinations, files } = options;
  const blanks = destinations.map((destination): Draft => {
    const settings = settingsFor(destination, request);
    return { ...NOTHING, destination, settings };
  });
  // Removal must work whatever state the library is in.
  if (request.remove) return { drafts: blanks, notes: [], remedies: [] };

  const compose = async (snapshot: Snapshot): Promise<Drafted> => {
    const qualifying = await findQualifying(store, snapshot);
    const drafts = blanks.map(async ({ destination, settings }) => {
      const sources = { qualifying, settings, snapshot, files };
      return { ...(await composeExport(destination, sources)), destination, settings };
    });
    return {
      drafts: await Promise.all(drafts),
      notes: qualifying.notes,
      remedies: qualifying.remedies,
    };
  };
  return withSnapshot(workspace, compose, request);
}

function settingsFor({ exported: [first] }: Destination, request: ExportRequest): ExportSettings {
  return {
    budget: request.budget ?? first?.settings.budget ?? BUDGET.usual,
    instruction: request.instruction ?? first?.settings.instruction ?? true,
  };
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

/** What one format gets of all that qualifies. */
import { decodeSaved } from '../base/text/saved-text';
import type { LessonReport } from '../library/lessons/lesson';
import { explicitGlobs } from '../library/rule-files/globs';
import type { ExportSettings } from '../library/rule-files/markers';
import { matchRules } from '../library/rule-files/matching';
import { rulesIn } from '../library/rule-files/rules';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import { pagesOf, withinBudget, type Page } from './contents';
import type { Destination } from './destination';
import { FORMATS, type ExportFormat } from './formats';
import { inert } from './inert';
import { requireCheckedOut, type OpenFiles } from './open-files';
import { isDefault, type LeftOut, type Qualifying } from './qualifying';

export interface ExportedFormat {
  readonly format: ExportFormat;
  /** Those that hold the export once it is written. */
  readonly files: readonly string[];
  readonly lessons: readonly string[];
  readonly instruction: string | null;
  /** Lessons that are approved or proven, and yet not in it. */
  readonly leftOut: readonly LeftOut[];
}

export interface Composition extends Pick<ExportedFormat, 'lessons' | 'instruction' | 'leftOut'> {
  readonly pages: readonly Page[];
}

interface Sources {
  readonly qualifying: Qualifying;
  readonly settings: ExportSettings;
  readonly snapshot: Snapshot;
  readonly files: OpenFiles;
}

export async function composeExport(
  destination: Destination,
  sources: Sources,
): Promise<Composition> {
  const { layout } = destination;
  const { qualifying, settings, files } = sources;

  const repeats = await alreadyRead(destination, sources);
  const wanted = qualifying.lessons
    .filter(({ id }) => !repeats.some((repeat) => repeat.id === id))
    .map(({ id, text, paths }) => ({
      id,
      text: inert(text),
      globs: explicitGlobs(paths, files.whole),
    }));

  const best = settings.instruction ? qualifying.instruction : undefined;
  const fitted = withinBudget(
    { lessons: wanted, instruction: best && inert(best.text) },
    { layout, settings },
  );
  const isEmpty = fitted.lessons.length === 0 && (!best || isDefault(best));

  const tooMany = wanted
    .filter((lesson) => !fitted.lessons.includes(lesson))
    .map(({ id }) => ({ id, reason: `It does not fit the budget of ${settings.budget} bytes.` }));
  return {
    pages: isEmpty ? [] : pagesOf(layout, fitted),
    lessons: fitted.lessons.map(({ id }) => id).sort(),
    instruction: best && fitted.instruction && !isEmpty ? best.id : null,
    leftOut: [...qualifying.leftOut, ...repeats, ...tooMany],
  };
}

/** Imported lessons whose rules still stand, in about the same words, where this agent reads them. */
async function alreadyRead(
  { format, layout }: Destination,
  { qualifying, snapshot, files }: Sources,
): Promise<LeftOut[]> {
  const lessons = qualifying.lessons.flatMap((lesson): LessonReport[] =>
    lesson.imported === undefined ? [] : [{ ...lesson, original: undefined }],
  );
  // Claude Code reads AGENTS.md only where there is no CLAUDE.md.
  const own = FORMATS[format].guides;
  const entries = await Promise.all(own.map(files.open));
  const fallsBack =
    format === 'claude' && !entries.some(({ path }) => files.whole.files.includes(path));
  const guides = fallsBack ? [...own, 'AGENTS.md'] : own;
  const isRead = (path: string): boolean =>
    guides.some((guide) => path.endsWith(`/${guide}`)) ||
    (layout.kind === 'per-scope' && `/${path}`.includes(`/${layout.folder}/`));
  const paths = new Set([
    ...guides,
    ...lessons.flatMap(({ imported }) => imported ?? []).filter(isRead),
  ]);

  const repeats = new Map<string, LeftOut>();
  for (const asked of lessons.length > 0 ? paths : []) {
    // From the snapshot, since a file that git ignores is not in CI's clone.
    const entry = await files.open(asked);
    const { path } = entry;
    const isLeftOut = files.whole.leftOut.includes(path);
    if (isLeftOut && entry.kind === 'refused') requireCheckedOut([path], files);
    const bytes = await (isLeftOut ? snapshot.repository : snapshot)?.read(path);
    const text = decodeSaved(bytes ?? new Uint8Array());
    for (const { id } of matchRules(rulesIn(text), { file: { path, text }, lessons }).values()) {
      repeats.set(id, { id, reason: `It is already in ${path}.` });
    }
  }
  return [...repeats.values()];
}

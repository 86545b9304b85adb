import { isUnfitToCommit } from '../../base/secrets/random-strings';
import { NEAR_DUPLICATE, similarity } from '../../base/text/similarity';
import { startOf, wordCount } from '../../base/text/text';
import type { Config } from '../../library/config';
import { WORKFLOW, type LessonContent, type LessonReport } from '../../library/lessons/lesson';
import { lessonId } from '../../library/lessons/lesson-file';
import { matchesAny } from '../../library/lessons/paths';
import { hasProposal } from '../../library/lessons/report';
import { unsafeBecause } from '../../library/screen/screen';
import type { Learned } from '../../solve/runs/run';

export interface Draft {
  readonly text: string;
  readonly domain?: string;
  readonly paths: readonly string[];
}

/** What the reflector proposes. `keep` changes nothing, and so has no form here. */
export type Operation =
  | { readonly op: 'add'; readonly draft: Draft }
  | { readonly op: 'modify' | 'merge'; readonly ids: readonly string[]; readonly draft: Draft }
  | { readonly op: 'delete'; readonly id: string; readonly reason: string };

export interface Rules {
  readonly lessons: readonly LessonReport[];
  /** The ids that the reflector was shown. It may touch no other. */
  readonly shown: readonly string[];
  readonly config: Config['lessons'];
  /** The repository's files, which a lesson's paths must match. */
  readonly files: readonly string[];
  /** Why a text does not follow from this task, or gives its answer away. */
  readonly objection: (text: string) => string | undefined;
}

export interface Revision {
  readonly add: LessonContent[];
  readonly retire: { readonly lesson: string; readonly reason: string }[];
  readonly learned: Learned[];
  /** Sentences for the reflector's second try. */
  readonly refused: { readonly why: string; readonly mendable: boolean }[];
}

/** Carries out the operations that pass the rules. The model never touches the library itself. */
export function revise(operations: readonly Operation[], rules: Rules): Revision {
  const revision: Revision = { add: [], retire: [], learned: [], refused: [] };
  const open = new Map(
    rules.lessons
      .filter(({ id, status }) => rules.shown.includes(id) && status !== 'retired')
      .map((lesson) => [lesson.id, lesson]),
  );

  for (const operation of operations) {
    if (revision.learned.length >= rules.config.maxOperations) break;

    const ids = idsOf(operation);
    const subjects = ids.flatMap((id) => open.get(id) ?? []);
    const unknown = ids.find((id) => !open.has(id));
    if (unknown !== undefined) {
      revision.refused.push({ why: `No lesson shown has the id "${unknown}".`, mendable: true });
      continue;
    }
    if (subjects.some((subject) => isSpokenFor(subject, operation, rules))) {
      revision.refused.push({ why: 'That lesson is not open to this change.', mendable: false });
      continue;
    }
    const op = subjects.some(({ status }) => status === 'approved') ? 'propose' : operation.op;

    if (operation.op === 'delete') {
      const reason = unsafeBecause(operation.reason) ? '' : startOf(operation.reason, 200);
      revision.retire.push({ lesson: operation.id, reason: reason || 'A run contradicted it.' });
      revision.learned.push({ op, id: operation.id, text: subjects[0]?.text ?? '' });
    } else {
      const content = contentOf(operation.draft, subjects, rules);
      const others = [...rules.lessons.filter(({ id }) => !ids.includes(id)), ...revision.add];
      const refusal = refusalOf(content.text, { subjects, others, rules });
      if (refusal) {
        revision.refused.push({
          ...refusal,
          why: `"${content.text}" was refused: ${refusal.why}.`,
        });
        continue;
      }
      revision.add.push(content);
      revision.learned.push({ op, id: lessonId(content), text: content.text });
    }
    for (const id of ids) open.delete(id);
  }
  return revision;
}

/**
 * One group's opinion does not outweigh a lesson's measured help, a proposal that still waits for
 * a person, or a person's decision to keep it.
 */
function isSpokenFor(lesson: LessonReport, { op }: Operation, { lessons }: Rules): boolean {
  if (lesson.proposal || lesson.standing === 'helps' || hasProposal(lesson, lessons)) return true;
  return op === 'delete' && lesson.contested === true;
}

function idsOf(operation: Operation): readonly string[] {
  if (operation.op === 'add') return [];
  return operation.op === 'delete' ? [operation.id] : operation.ids;
}

function refusalOf(
  text: string,
  among: { subjects: readonly LessonContent[]; others: readonly LessonContent[]; rules: Rules },
): Revision['refused'][number] | undefined {
  const { maxWords } = among.rules.config;
  const words = wordCount(text);
  const flaw =
    (words < 4 ? 'it is too short to be advice' : undefined) ??
    (words > maxWords || text.length > maxWords * 16
      ? `it has ${words} words and ${text.length} characters, and the limit is ${maxWords} ordinary words`
      : undefined) ??
    unsafeBecause(text) ??
    among.rules.objection(text);
  if (flaw !== undefined) return { why: flaw, mendable: true };

  const isKnown =
    among.subjects.some((subject) => subject.text === text) ||
    among.others.some((other) => similarity(other.text, text) >= NEAR_DUPLICATE);
  return isKnown
    ? { why: 'the library has it already, or retired it', mendable: false }
    : undefined;
}

function contentOf(draft: Draft, subjects: readonly LessonReport[], rules: Rules): LessonContent {
  const isEverywhere = subjects.some(({ paths }) => paths.length === 0);
  const inherited = isEverywhere ? [] : subjects.flatMap(({ paths }) => paths);
  const widest = subjects.find(({ domain }) => domain === WORKFLOW) ?? subjects[0];
  const real = draft.paths.filter(
    (glob) => glob.length < 200 && !isUnfitToCommit(glob) && matchesAny([glob], rules.files),
  );
  return {
    text: draft.text.trim().replace(/\s+/g, ' '),
    status: 'trial',
    domain: domainFor(draft.domain ?? widest?.domain, rules),
    paths: [...new Set(real.length > 0 ? real : inherited)].sort(),
    supersedes: subjects.map(({ id }) => id).sort(),
  };
}

/** An existing domain where one is alike; a new one while there is room. */
function domainFor(wanted: string | undefined, { lessons, config }: Rules): string | undefined {
  const name = wanted
    ?.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.slice(0, 3)
    .join('-')
    .slice(0, 30);
  if (!name || isUnfitToCommit(wanted ?? '')) return undefined;
  if (name === WORKFLOW) return name;
  const active = lessons.filter(({ status }) => status !== 'retired');
  const domains = [...new Set(active.flatMap(({ domain }) => domain ?? []))];
  const alike = domains.find((domain) => domain === name || similarity(domain, name) >= 0.5);
  return alike ?? (domains.length < config.maxDomains ? name : undefined);
}

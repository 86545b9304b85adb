import { isObject, lineFinder } from '../../base/store/json-text';
import { LIMITS } from '../../base/store/limits';
import type { Format } from '../../base/store/stored-file';
import { parseVersioned } from '../../base/store/versioned';
import {
  readSaved,
  unreadable,
  warning,
  type Flaw,
  type Reading,
} from '../../base/text/saved-text';
import { evidenceEventSchema, type EvidenceEvent } from './evidence';

/** An event as it was written, perhaps by a later release, with every key that it had. */
export interface WrittenEvent {
  readonly id: string;
  readonly at: string;
}

export interface EvidenceFile {
  /** The events that this release understands. */
  readonly events: readonly EvidenceEvent[];
  /** All of them. */
  readonly written: readonly WrittenEvent[];
}

const MAX_WARNINGS = 10;

/** Local events are kept whole, so that they can go out unharmed. */
export const LOCAL_EVIDENCE: Format<EvidenceFile> = {
  maxBytes: LIMITS.evidenceBytes,
  parse: (bytes) => readSaved(bytes, (text) => parseEvidence(text, (written) => written)),
};

/** Shared events are never written again, so a second copy of each would only take memory. */
export const SHARED_EVIDENCE: Format<EvidenceFile> = {
  maxBytes: LIMITS.evidenceBytes,
  parse: (bytes) =>
    readSaved(bytes, (text) => parseEvidence(text, (written, known) => known ?? written)),
};

function parseEvidence(
  text: string,
  keep: (written: WrittenEvent, known?: EvidenceEvent) => WrittenEvent,
): Reading<EvidenceFile> {
  const { value: file, flaws: errors } = parseVersioned(text);
  if (!file) return { flaws: errors };
  if (!Array.isArray(file.events)) {
    return unreadable(1, 'The file has no list of "events". Restore or delete it.');
  }

  const lineOf = lineFinder(text);
  const events: EvidenceEvent[] = [];
  const written: WrittenEvent[] = [];
  const flaws: Flaw[] = [];

  for (const [index, entry] of (file.events as unknown[]).entries()) {
    if (!isStamped(entry)) {
      const message = 'An event needs a "type", an "id" and a time "at". Restore the file.';
      return unreadable(lineOf('events', index), message);
    }

    const { data: event, error } = evidenceEventSchema.safeParse(entry);
    written.push(keep(entry, event));
    if (event) events.push(event);

    const issue = error?.issues[0];
    if (issue && issue.path[0] !== 'type' && flaws.length < MAX_WARNINGS) {
      const message =
        `This event does not count: "${issue.path.join('.')}" is not valid (${issue.message}). ` +
        'Restore the file, or update GRPO Lessons.';
      flaws.push(warning(lineOf('events', index), message));
    }
  }
  return { value: { events, written }, flaws };
}

function isStamped(entry: unknown): entry is WrittenEvent {
  return (
    isObject(entry) &&
    typeof entry.type === 'string' &&
    typeof entry.id === 'string' &&
    typeof entry.at === 'string' &&
    /^\d{4}-\d\d-\d\dT/.test(entry.at) &&
    !Number.isNaN(Date.parse(entry.at))
  );
}

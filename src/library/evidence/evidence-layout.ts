/** The bytes and the name of an evidence file, chosen so that git can always merge it. */
import { shortHash } from '../../base/hash';
import { LIMITS } from '../../base/store/limits';
import { FORMAT_VERSION } from '../../base/store/versioned';
import type { WrittenEvent } from './evidence-file';

/** Under two of the 64-byte pieces by which git compares files: see `marginOf`. */
const LINE_WIDTH = 120;
const MARGINS = 24;

/** Leaves room for the margins, and for a formatter that spreads the file out. */
const BATCH_BYTES = LIMITS.evidenceBytes / 4;

/** JSON up to and including the next comma that is not inside a string. */
const PHRASE = /(?:"(?:[^"\\]|\\.)*"|[^,"])+,?/gs;

export interface EvidenceText {
  /** `yyyy-mm`, of the latest event. */
  readonly month: string;
  /** It follows from the text alone, so no two clones can write different bytes under it. */
  readonly name: string;
  readonly text: string;
}

export function byTimeAndId<Event extends WrittenEvent>(events: readonly Event[]): Event[] {
  return events
    .map((event) => ({ event, time: Date.parse(event.at) }))
    .sort((a, b) => a.time - b.time || (a.event.id < b.event.id ? -1 : +(a.event.id > b.event.id)))
    .map(({ event }) => event);
}

/** One file, unless that would pass the size limit. */
export function formatEvidence(events: readonly WrittenEvent[]): EvidenceText[] {
  const batches: { events: string[]; bytes: number; at: string }[] = [];

  for (const event of byTimeAndId(events)) {
    const json = JSON.stringify(event);
    const bytes = Buffer.byteLength(json);
    let batch = batches.at(-1);
    if (!batch || batch.bytes + bytes > BATCH_BYTES) {
      batches.push((batch = { events: [], bytes: 0, at: event.at }));
    }
    batch.events.push(json);
    batch.bytes += bytes;
    batch.at = event.at;
  }

  return batches.map(({ events: jsons, at }) => {
    const margin = marginOf(at);
    const list = jsons.map((json) => wrap(json, margin)).join(',\n');
    const text = `{"version": ${FORMAT_VERSION}, "events": [\n${list}\n]}\n`;
    return { month: at.slice(0, 7), name: `${at.slice(8, 10)}-${shortHash(text)}.json`, text };
  });
}

/**
 * Evidence files look alike. When a cherry-pick lands on a branch that lacks one month's folder and
 * has another's, git takes the one for a rename of the other, and stops with a conflict. A margin
 * that differs by month changes the first piece of every line, and so keeps any two such files
 * under the 50% likeness that makes a rename.
 */
function marginOf(at: string): string {
  const month = Number(at.slice(0, 4)) * 12 + Number(at.slice(5, 7)) - 1;
  return ' '.repeat(1 + (month % MARGINS));
}

/** Fills lines, starting a new one for each object in a list. */
function wrap(json: string, margin: string): string {
  const lines: string[] = [];

  for (const phrase of json.match(PHRASE) ?? []) {
    const line = lines.at(-1);
    const opensObject = /^(?:"\w+":\[)?\{/.test(phrase);
    if (line && !opensObject && line.length + phrase.length <= LINE_WIDTH) {
      lines[lines.length - 1] = line + phrase;
    } else {
      lines.push(margin + phrase);
    }
  }
  return lines.join('\n');
}

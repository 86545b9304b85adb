import { randomUUID } from 'node:crypto';
import { redactForCommit } from '../base/secrets/random-strings';
import type { EvidenceEvent, NewEvent } from './evidence/evidence';
import { BUILT_IN } from './instructions/built-in';
import type { Library, LibraryChange } from './library';
import type { LibraryPorts } from './ports';

export interface Change extends Omit<LibraryChange, 'events'> {
  readonly events?: readonly (NewEvent & { readonly id?: string })[];
}

/** The one way in which the engine writes to the library. `decide` runs under the store's lock. */
export async function record(
  { store, now }: Pick<LibraryPorts, 'store' | 'now'>,
  decide: (library: Library) => Change,
): Promise<void> {
  await store.change((library) => {
    const { events = [], ...change } = decide(library);

    // An event must sort after those it was decided on, though a teammate's clock ran ahead.
    const latest = Date.parse(library.evidence.at(-1)?.at ?? '') || 0;
    const start = Math.max(now().getTime(), latest + 1);
    const stamped = events.map((event, index): EvidenceEvent => ({
      ...event,
      ...('model' in event && { model: redactForCommit(event.model) }),
      id: event.id ?? randomUUID().slice(-12),
      at: new Date(start + index).toISOString(),
    }));

    const { addLessons = [], editLessons = [], addInstructions = [], share } = change;
    const reachesGit = share || addLessons.length + editLessons.length + addInstructions.length > 0;
    return {
      ...change,
      addInstructions: reachesGit ? [...BUILT_IN, ...addInstructions] : [],
      events: stamped,
    };
  });
}

import { Fault } from './fault';
import { listSome } from './text/text';

const LISTED_BY = { lesson: 'lessons list', instruction: 'instructions list', run: 'runs' };

/** By its id, or by a start of it that no other shares. */
export function findById<Item extends { readonly id: string }>(
  items: readonly Item[],
  id: string,
  noun: keyof typeof LISTED_BY,
): Item {
  const starting = id === '' ? [] : items.filter((item) => item.id.startsWith(id));
  const found = starting.length === 1 ? starting[0] : starting.find((item) => item.id === id);
  if (found) return found;
  if (starting.length === 0) throw unknownId(id, noun);

  const ids = listSome(starting.map((item) => item.id));
  throw new Fault('usage', `"${id}" could mean several ${noun}s: ${ids}.`, 'Give more of the id.');
}

export function unknownId(id: string, noun: keyof typeof LISTED_BY): Fault {
  const fix = `See the ids with: grpo ${LISTED_BY[noun]}`;
  return new Fault('usage', `No ${noun} has the id "${id}".`, fix);
}

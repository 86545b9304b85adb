import { Fault } from '../base/fault';
import { findById } from '../base/find-by-id';
import { isSameWording } from '../base/text/similarity';
import { checkWording } from './edit-lessons';
import type { NewEvent } from './evidence/evidence';
import { ORIGINAL } from './instructions/built-in';
import { instructionId, type InstructionReport } from './instructions/instruction';
import { populationOf, type Population, type Variant } from './instructions/population';
import type { LibraryPorts } from './ports';
import { record, type Change } from './record';

/** A person's decision about an instruction. It is shared at once, like any change to the library. */
export async function changeInstruction(
  ports: LibraryPorts,
  id: string,
  change: InstructionChange,
): Promise<InstructionReport> {
  const config = (await ports.store.config()).instructions;
  const plan = (population: Population): Planned =>
    planChange(findVariant(population, id), change, population);

  // Planned once outside the lock, so that a mistaken request creates no folder.
  const { result } = plan(populationOf(await ports.store.library(), config));
  await record(ports, (library) => ({ ...plan(populationOf(library, config)), share: true }));
  return reportOf(findVariant(populationOf(await ports.store.library(), config), result));
}

export function findVariant({ variants }: Population, id: string): Variant {
  return findById(variants, id, 'instruction');
}

export function reportOf(variant: Variant): InstructionReport {
  const { id, text, parent, status, pinned, weight, share, uses, gate } = variant;
  const original = id === ORIGINAL.id || undefined;
  return { id, text, parent, status, pinned, original, weight, share, uses, gate };
}

/** `result` is the id of the instruction to show afterwards. */
type Planned = Change & { readonly result: string };

const EVENTS = {
  pin: 'pinned',
  unpin: 'unpinned',
  retire: 'retired',
  restore: 'restored',
} as const;

function planChange(variant: Variant, change: InstructionChange, population: Population): Planned {
  if (change.kind === 'edit') {
    return planEdit(variant, checkWording(change.text, 'instruction'), population);
  }
  if (variant.id === ORIGINAL.id && (change.kind === 'retire' || change.kind === 'roll-back')) {
    throw new Fault(
      'usage',
      'The original instruction is what the others are measured against, so it stays.',
      'To use no instruction, set "instructions": { "enabled": false } in .grpo/config.json.',
    );
  }
  if (change.kind !== 'roll-back') {
    const bringsBack = !isInPlay(variant) && (change.kind === 'pin' || change.kind === 'restore');
    if (bringsBack) refuseTwin(variant.text, population.variants);
    return { result: variant.id, events: [event(variant.id, change.kind)] };
  }

  const parent = population.variants.find(({ id }) => id === variant.parent);
  if (!parent)
    throw new Fault('usage', `${variant.id} has no parent to go back to.`, 'Retire it instead.');
  if (!isInPlay(parent)) refuseTwin(parent.text, othersThan(variant, population));
  const restored = parent.status === 'active' ? [] : [event(parent.id, 'restore')];
  return { result: parent.id, events: [...restored, ...handOver(variant, parent.id)] };
}

/** Words that a retired instruction had bring that one back, with its evidence. */
function planEdit(variant: Variant, text: string, population: Population): Planned {
  if (text === variant.text) return { result: variant.id };
  // The original stays beside its child, so the two must differ by more than case or spacing.
  const others = variant.id === ORIGINAL.id ? population.variants : othersThan(variant, population);
  refuseTwin(text, others);

  const earlier = others.find((other) => other.text === text);
  const child = { text, parent: variant.id };
  const result = earlier?.id ?? instructionId(child);
  return {
    result,
    addInstructions: earlier ? [] : [child],
    events: [event(result, 'restore'), ...handOver(variant, result)],
  };
}

/** The successor takes the place and the pin. The original loses only its pin. */
function handOver({ id, pinned }: Variant, successor: string): NewEvent[] {
  const pin = pinned ? [event(successor, 'pin')] : [];
  if (id !== ORIGINAL.id) return [event(id, 'retire'), ...pin];
  return pinned ? [event(id, 'unpin'), ...pin] : [];
}

function refuseTwin(text: string, others: readonly Variant[]): void {
  const twin = others.find((other) => isInPlay(other) && isSameWording(other.text, text));
  if (!twin) return;
  const reason = `The instruction ${twin.id} says this already, so nothing was changed.`;
  throw new Fault('usage', reason, 'Use that one, or other words.');
}

function othersThan({ id }: Variant, { variants }: Population): Variant[] {
  return variants.filter((other) => other.id !== id);
}

function isInPlay({ status }: Variant): boolean {
  return status === 'active' || status === 'trial';
}

function event(instruction: string, kind: keyof typeof EVENTS): NewEvent {
  return { type: 'instruction', instruction, change: EVENTS[kind] };
}

export type InstructionChange =
  | { readonly kind: 'pin' | 'unpin' | 'retire' | 'restore' }
  /** Retires it and brings its parent back. */
  | { readonly kind: 'roll-back' }
  /** Makes a child, which is the result and takes over a pin. */
  | { readonly kind: 'edit'; readonly text: string };

import { tally } from '../../base/collections';
import { softmax, sum } from '../../base/statistics';
import { NEAR_DUPLICATE, similarity } from '../../base/text/similarity';
import type { Config } from '../config';
import { eventsOf, type EvidenceEvent, type GroupEvent } from '../evidence/evidence';
import { folded } from '../folds';
import type { Library } from '../library';
import { BUILT_IN, ORIGINAL } from './built-in';
import type { Instruction, InstructionReport } from './instruction';
import { instructed, leadsIn, weightOf } from './weights';

export interface Variant extends InstructionReport {
  /** Its lead over its group in each step since it last joined the population. */
  readonly leads: readonly number[];
  /** When it last joined or left; empty for a founder. */
  readonly since: string;
  /** The engine dropped it, as opposed to a person retiring it. */
  readonly dropped: boolean;
}

export interface Population {
  /** Every variant there has been, the original first. */
  readonly variants: readonly Variant[];
  /** Those that an instruction can be judged by. */
  readonly groups: () => readonly GroupEvent[];
  /** One variant takes nearly all samples, or all say much the same. */
  readonly collapsed: boolean;
}

const DOMINANT_SHARE = 0.9;

/** Folds the evidence into who is in the population, and how often each is sampled. */
export function populationOf(
  library: Pick<Library, 'instructions' | 'evidence'>,
  config: Config['instructions'],
): Population {
  let known: GroupEvent[] | undefined;
  const groups = (): GroupEvent[] =>
    (known ??= eventsOf(library.evidence, 'group').filter((group) => instructed(group).length > 0));
  const fold = { name: 'population', settings: config };
  return { ...folded(library, fold, () => foldVariants(library, groups(), config)), groups };
}

function foldVariants(
  library: Pick<Library, 'instructions' | 'evidence'>,
  groups: readonly GroupEvent[],
  config: Config['instructions'],
): Omit<Population, 'groups'> {
  const stored = new Map([...BUILT_IN, ...library.instructions].map((one) => [one.id, one]));
  const memberships = membershipsIn(library.evidence);
  const allLeads = leadsIn(groups);
  const uses = samplesIn(groups);

  const variants = [...stored.values()].map((instruction: Instruction): Variant => {
    const membership = memberships.get(instruction.id) ?? FOUNDER;
    const steps = allLeads.get(instruction.id) ?? [];
    const leads = steps.filter(({ at }) => at >= membership.joined).map(({ lead }) => lead);
    const { pinned, gate, since, dropped } = membership;
    return {
      ...instruction,
      status: pinned || instruction.id === ORIGINAL.id ? 'active' : membership.status,
      pinned,
      gate,
      since,
      dropped,
      leads,
      weight: weightOf(leads, config),
      share: 0,
      uses: uses.get(instruction.id) ?? 0,
    };
  });

  const active = variants.filter(({ status }) => status === 'active');
  const collapsed = hasConverged(active) || isDominated(groups.slice(-config.wideWindow), config);
  const temperature = collapsed ? config.collapsedTemperature : config.temperature;
  const shares = softmax(
    active.map(({ weight }) => weight),
    temperature,
  );
  const withShare = (variant: Variant): Variant => ({
    ...variant,
    share: shares[active.indexOf(variant)] ?? 0,
  });
  return { variants: variants.map(withShare), collapsed };
}

export function withStatus({ variants }: Population, status: Variant['status']): Variant[] {
  return variants.filter((variant) => variant.status === status);
}

/** The active variant with the best whole record. A short record counts for less. */
export function leaderOf(population: Population): Instruction {
  const merit = ({ leads, gate }: Variant): number => {
    // In a pair at the gate, a child leads the mean by half of its gain.
    const { pairs = 0, gain = 0 } = gate ?? {};
    return (sum(leads) + (pairs * gain) / 2) / (leads.length + pairs + 1);
  };
  return withStatus(population, 'active').sort((a, b) => merit(b) - merit(a))[0] ?? ORIGINAL;
}

/** The parent that a child on trial is paired with, unless a person has retired it. */
export function opponentOf(child: Variant, { variants }: Population): Variant | undefined {
  const parent = variants.find(({ id }) => id === child.parent);
  return parent?.status === 'retired' && !parent.dropped ? undefined : parent;
}

export function isProtected({ id, pinned }: Variant): boolean {
  return pinned || id === ORIGINAL.id;
}

type Membership = Pick<Variant, 'status' | 'pinned' | 'gate' | 'since' | 'dropped'> & {
  readonly joined: string;
};

const FOUNDER: Membership = {
  status: 'active',
  pinned: false,
  since: '',
  joined: '',
  dropped: false,
};

const STATUS_AFTER_GATE = {
  promoted: 'active',
  rejected: 'rejected',
  inconclusive: 'trial',
} as const;

function membershipsIn(evidence: readonly EvidenceEvent[]): Map<string, Membership> {
  const memberships = new Map<string, Membership>();
  const update = (id: string, change: Partial<Membership>): void => {
    memberships.set(id, { ...(memberships.get(id) ?? FOUNDER), ...change });
  };

  for (const event of evidence) {
    const since = event.at;
    if (event.type === 'gate') {
      const { result, pairs, gain } = event;
      update(event.child, {
        status: STATUS_AFTER_GATE[result],
        gate: { result, pairs, gain },
        since,
      });
    } else if (event.type === 'instruction') {
      const changes = {
        pinned: { pinned: true, status: 'active', dropped: false },
        unpinned: { pinned: false },
        retired: { status: 'retired', pinned: false, dropped: false, since },
        dropped: { status: 'retired', dropped: true, since },
        restored: { status: 'active', dropped: false, since, joined: since },
      } as const;
      update(event.instruction, changes[event.change]);
    }
  }
  return memberships;
}

function samplesIn(groups: readonly GroupEvent[]): Map<string | null, number> {
  return tally(groups.flatMap(instructed).map(({ instruction }) => instruction));
}

function hasConverged([first, ...others]: readonly Variant[]): boolean {
  return others.every(({ text }) => similarity(text, first?.text ?? '') >= NEAR_DUPLICATE);
}

function isDominated(recent: readonly GroupEvent[], config: Config['instructions']): boolean {
  const counts = [...samplesIn(recent).values()];
  const total = recent.flatMap(instructed).length;
  return recent.length >= config.wideWindow && Math.max(...counts) >= DOMINANT_SHARE * total;
}

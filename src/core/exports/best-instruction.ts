import { ORIGINAL } from '../instructions/built-in';
import { pairsIn } from '../instructions/gate';
import { withStatus, type Population, type Variant } from '../instructions/population';
import { standingOf } from '../lessons/standing';

/**
 * Weights move with every solve, and an export that followed them would too. So the title changes
 * hands only by a decision: a person's pin, a promotion at the gate, or a win in the groups where
 * the two met, by the test that proves a lesson.
 */
export function bestInstruction(population: Population): Variant | undefined {
  const active = withStatus(population, 'active');
  const pinned = active.filter((variant) => variant.pinned);
  const order = ({ id, since }: Variant): string => (id === ORIGINAL.id ? '' : `${since} ${id}`);
  const field = (pinned.length > 0 ? pinned : active).toSorted((a, b) =>
    order(a) < order(b) ? -1 : 1,
  );

  function beats(challenger: Variant, holder: Variant): boolean {
    const pairs = pairsIn(population.groups, { child: challenger.id, parent: holder.id });
    const standing = standingOf(pairs.map(({ child, parent }) => child - parent));
    return standing === 'helps' || (challenger.gate?.result === 'promoted' && standing !== 'hurts');
  }

  return field.reduce<Variant | undefined>(
    (holder, challenger) => (!holder || beats(challenger, holder) ? challenger : holder),
    undefined,
  );
}

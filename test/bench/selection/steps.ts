/** What the product's own steps of selection find in a group. */
import { randomHalf, seededRandom } from '../../../src/base/random';
import type { Model } from '../../../src/models/model';
import type { TaskStatement } from '../../../src/solve/context/context';
import { assess } from '../../../src/solve/scoring/assess';
import { scoreAttempt, type Objection } from '../../../src/solve/scoring/attempt';
import { createJudge } from '../../../src/solve/scoring/judge';
import type { Testbed } from '../../../src/solve/scoring/testbed';
import { crossTester, objectionsTo } from '../../../src/solve/selection/cross-tests';
import { review } from '../../../src/solve/selection/review';
import { keyOf, select, type Finalist } from '../../../src/solve/selection/select';
import { signal, type PatchGroup } from './groups';

const room = 5000;

/** Each member as scored, with what the checks found; and what its rivals' tests hold against it. */
export async function examine({ task, hiddenTests, members }: PatchGroup, testbed: Testbed) {
  const judge = createJudge(testbed);
  const finalists: Finalist[] = [];
  for (const [index, { patch }] of members.entries()) {
    const attempt = await assess(patch, { testbed, judge, unlocked: [], room, signal });
    finalists.push({ index, attempt: { ...scoreAttempt(attempt, judge.rubric), testOutput: '' } });
  }

  // An author keeps no test that its own patch fails, and thinks of only half the others.
  const authors = finalists.map(({ index, attempt }) => {
    const red = [...randomHalf(members[index].passes, seededRandom(`${task}:${index}`))];
    const newTests = { files: hiddenTests, added: red.map(({ id }) => id), red };
    return { index, attempt: { ...attempt, newTests } };
  });
  const crossTests = await crossTester({ testbed, task, signal })(authors);
  const byRivals = authors.map((one) =>
    objectionsTo(one, { finalists: authors, crossTests, room }),
  );
  return { finalists, byRivals };
}

/** The review sees no test of an author's, since those are the hidden ones. */
export async function reviewed(
  finalists: Finalist[],
  options: { statement: TaskStatement; model: Model },
): Promise<Objection[][]> {
  const { left } = select(finalists, { before: 'review' });
  const found = await review(left, { ...options, signal });
  return finalists.map((finalist) => [found.get(keyOf(finalist)) ?? []].flat());
}

export function winnerOf(finalists: Finalist[], objections: (one: Finalist) => Objection[]) {
  const objected = finalists.map((one) => ({
    ...one,
    attempt: { ...one.attempt, objections: objections(one) },
  }));
  return select(objected).left[0].index;
}

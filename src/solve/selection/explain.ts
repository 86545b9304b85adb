import { groupBy } from '../../base/collections';
import { listSome } from '../../base/text/text';
import type { Disagreement, Loss, Selection } from '../runs/selection';
import type { CrossTest } from './cross-tests';

export function explainSelection(
  { losses, ties }: Pick<Selection, 'losses' | 'ties'>,
  crossTests: readonly CrossTest[],
): Selection {
  const reasons = [
    ...[...groupBy(losses, ({ reason }) => reason)].map(([reason, own]) => lossText(reason, own)),
    ...(ties.length > 0 ? [`Nothing sets it apart from ${nameCandidates(ties)}.`] : []),
  ];
  return { reasons, losses, ties, disagreements: disagreementsIn(crossTests) };
}

/** "Against candidates 2 and 3: it changes more code." */
function lossText(reason: string, losses: readonly Loss[]): string {
  const losers = nameCandidates(losses.map(({ candidate }) => candidate));
  return `Against ${losers}: ${reason.replace(/\.$/, '')}.`;
}

function disagreementsIn(crossTests: readonly CrossTest[]): Disagreement[] {
  const testsOf = ({ failed }: CrossTest): string[] => failed.map(({ id }) => id);
  const alike = groupBy(
    crossTests.filter(({ failed }) => failed.length > 0),
    (test) => JSON.stringify([test.author, testsOf(test)]),
  );

  return [...alike.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { author } = first;
    const tests = testsOf(first);
    const failing = [first, ...others].map(({ rival }) => rival);
    const message = `Candidate ${author + 1} wrote and passes what ${nameCandidates(failing)} ${failing.length === 1 ? 'fails' : 'fail'}: ${listSome(tests)}.`;
    return { author, tests, failing, message };
  });
}

function nameCandidates(indexes: readonly number[]): string {
  const numbers = new Intl.ListFormat('en-GB').format(indexes.map((index) => `${index + 1}`));
  return `${indexes.length === 1 ? 'candidate' : 'candidates'} ${numbers}`;
}

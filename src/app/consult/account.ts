/** A check in plain words, for an agent that will pass them on to its user. */
import { count, listSome } from '../../base/text/text';
import { lackOfTargets } from '../../solve/scoring/testbed';
import { achievement, caveats } from '../../solve/verdict';
import type { Examined } from './examine';
import type { AddedTest } from './own-tests';

interface Circumstances {
  readonly targetsWereNamed: boolean;
}

export function accountOf(examined: Examined, { targetsWereNamed }: Circumstances): string {
  const { testbed, kept, judged, withheld, judgement, own, targets, setAside, score } = examined;
  const { unseen, run } = judgement;
  const paths = (files: readonly { path: string }[]): string =>
    listSome(files.map(({ path }) => path));

  const sentences = [
    headline(examined),
    ...examined.damage.map(({ path, reason }) => `${path}: ${reason}`),
    run.end === 'timeout' && 'The tests did not finish in time; look for an endless loop.',
    unseen && `The tests do not notice changes to ${paths(judged)}.`,
    targets.length > score.fixed.length &&
      !targetsWereNamed &&
      'If a target is no part of this task, name the right ones, or give an empty list of targets.',
    withheld.length > 0 &&
      `The base's tests ran without your changes to protected files: ${paths(withheld)}.`,
    own.silenced.length > 0 &&
      `Only your changes to protected files keep these from failing: ${listSome(own.silenced)}. If the task calls for that, say so to the user, who alone can accept it.`,
    own.dropped.length > 0 &&
      `You deleted, renamed or skipped these, so restore them or tell the user: ${listSome(own.dropped)}.`,
    ...accountOfAdded(own.added),
    kept.paths.length > 0 &&
      `These differ from the base too, but both sides were tested with your version: ${listSome(kept.paths)}.`,
    kept.testCommands &&
      "The test commands in .grpo/config.json are not the base's. They count once the user has committed them.",
    ...caveats({ suite: testbed.suite.summary, setAside, ...lackOfTargets(testbed) }),
  ];
  return sentences.filter((sentence) => sentence !== false).join(' ');
}

function headline({
  judged,
  judgement: { outcome },
  own,
  damage,
  isInconclusive,
  targets,
  score,
}: Examined): string {
  const broken = score.broken.filter((id) => outcome.broken.includes(id));
  if (broken.length > 0) return `The change breaks ${listSome(broken)}.`;
  if (damage.length > 0) return `The change damages ${count(damage.length, 'file')}.`;
  if (own.failing.length > 0)
    return `With the tests as you left them, these fail: ${listSome(own.failing)}.`;
  if (judged.length === 0) return 'Only protected files changed, and none of the code under test.';
  if (score.verdict === 'unsolved') return `The change fixes no target: ${listSome(targets)}.`;
  if (isInconclusive) return 'The targets pass, but it cannot be shown that nothing broke.';
  return `The change ${achievement({ ...score, outcome }, { targets })}`;
}

function accountOfAdded(added: readonly AddedTest[]): string[] {
  if (added.length === 0) return [];
  const tally = (label: string, test: (one: AddedTest) => boolean): string[] => {
    const amount = added.filter(test).length;
    return amount > 0 ? [`${amount} ${label}`] : [];
  };
  const parts = [
    ...tally('passing only with the change', (one) => one.failsWithoutChange === true),
    ...tally('passing without it too', (one) => one.failsWithoutChange === false),
    ...tally('passing', (one) => one.status === 'passed' && one.failsWithoutChange === null),
    ...tally('failing', ({ status }) => status === 'failed'),
    ...tally('skipped', ({ status }) => status === 'skipped'),
  ];
  return [`${count(added.length, 'new test')}, earning no reward: ${parts.join(', ')}.`];
}

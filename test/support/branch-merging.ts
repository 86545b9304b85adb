import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { integerBelow, seededRandom, shuffled } from '../../src/base/random';
import { lessonId } from '../../src/library/lessons/lesson-file';
import { openStore } from '../../src/library/store';
import { makeRepository } from './repository';
import { sampleGroup, sampleLesson } from './store-samples';

export const OPERATIONS = ['merge', 'rebase', 'squash', 'cherry-pick'] as const;

const BRANCHES = ['ada', 'bea', 'cy'];

/**
 * Three branches of a new repository learn, and take each other's work by random git operations.
 * It throws on a conflict, and when a branch lacks an event or lesson that it should have.
 */
export async function mergeAtRandom({ seed, operations }: { seed: string; operations: number }) {
  const random = seededRandom(seed);
  const { root, git, commit } = makeRepository({ 'README.md': 'A project.\n' });
  const store = openStore({ root });
  const tally = { merge: 0, rebase: 0, squash: 0, 'cherry-pick': 0, sameLesson: 0, events: 0 };

  // What each branch must hold, worked out from what was written and never from what git did.
  const expected = new Map(BRANCHES.map((name) => [name, new Set<string>()]));
  for (const name of BRANCHES) git('branch', name);

  async function learn(branch: string, text: string) {
    git('switch', '--quiet', branch);
    const lesson = sampleLesson(text, { domain: 'money', paths: ['src/**'] });
    const learned = [lessonId(lesson)];
    const nextEvent = () => {
      const at = new Date(Date.UTC(2026, integerBelow(3, random), 1 + integerBelow(3, random)));
      learned.push(`run-${tally.events++}`);
      return sampleGroup(learned.at(-1)!, at.toISOString());
    };

    if (random() < 0.5) await store.change(() => ({ events: [nextEvent()] }));
    await store.change(() => ({
      addLessons: [lesson],
      addInstructions: [{ text: 'Read the failing test first.' }],
      events: [nextEvent()],
      share: true,
    }));
    commit('Learn');
    // Half the time the next to learn is someone else. Otherwise these events go out there again.
    if (random() < 0.5) rmSync(join(root, '.grpo/local'), { recursive: true });

    for (const id of learned) expected.get(branch)!.add(id);
    return learned;
  }

  for (let step = 0; step < operations; step++) {
    const [ours, theirs] = shuffled(BRANCHES, random);
    const isSame = random() < 0.4;
    const picked = await learn(theirs, `When summing prices, apply rule ${step}.`);
    await learn(ours, `When summing prices, apply rule ${isSame ? step : `${step}b`}.`);
    if (isSame) tally.sameLesson++;

    const operation = OPERATIONS[(step + integerBelow(2, random)) % OPERATIONS.length];
    tally[operation]++;
    if (operation === 'merge') git('merge', '--quiet', '--no-edit', theirs);
    if (operation === 'rebase') git('rebase', '--quiet', theirs);
    if (operation === 'cherry-pick') git('cherry-pick', '--keep-redundant-commits', theirs);
    if (operation === 'squash') {
      git('merge', '--quiet', '--squash', theirs);
      commit('Squash');
    }

    const gained = operation === 'cherry-pick' ? picked : expected.get(theirs)!;
    for (const id of gained) expected.get(ours)!.add(id);

    // As a new clone sees it, with no local copy to make up for a loss.
    rmSync(join(root, '.grpo/local'), { recursive: true, force: true });
    const { evidence, lessons, instructions, problems } = await store.library();
    const held = [...evidence, ...lessons].map(({ id }) => id);
    const where = `seed ${seed}, step ${step}, ${operation}`;

    assert.deepEqual(problems, [], where);
    assert.equal(instructions.length, 1, where);
    assert.equal(new Set(held).size, held.length, `counted twice: ${where}`);
    const lost = [...expected.get(ours)!].filter((id) => !held.includes(id));
    assert.deepEqual(lost, [], `lost: ${where}`);
  }

  rmSync(root, { recursive: true });
  return tally;
}

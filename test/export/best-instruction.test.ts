import assert from 'node:assert/strict';
import { bestInstruction } from '../../src/export/qualifying';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { BUILT_IN, ORIGINAL } from '../../src/library/instructions/built-in';
import { populationOf } from '../../src/library/instructions/population';
import { sampleGroup } from '../support/store-samples';

const [, RIVAL, OTHER] = BUILT_IN;
const CHILD = { id: 'child', text: 'Read the callers first.', parent: ORIGINAL.id };
const stamp = { id: 'event', at: '2026-04-01T00:00:00.000Z' };

function meetings(...winners) {
  return winners.map((winner, index) => {
    const group = sampleGroup(`group-${index}`);
    const pair = winner === RIVAL ? [ORIGINAL, RIVAL] : [RIVAL, ORIGINAL];
    return {
      ...group,
      task: `task-${index}`,
      candidates: group.candidates.map((one, at) => ({ ...one, instruction: pair[at].id })),
    };
  });
}

const best = (evidence) =>
  bestInstruction(populationOf({ instructions: [CHILD], evidence }, DEFAULT_CONFIG.instructions))
    ?.id;

describe('the instruction that is exported', () => {
  const proof = Array(6).fill(RIVAL);

  it('does not follow a lead that could be luck', () => {
    assert.equal(best(meetings(ORIGINAL, RIVAL, RIVAL, RIVAL)), ORIGINAL.id);
  });

  it('changes on proof, and stays through a loss', () => {
    assert.equal(best(meetings(...proof)), RIVAL.id);
    assert.equal(best(meetings(...proof, ORIGINAL)), RIVAL.id);
  });

  it('follows the gate, and a pin before all else', () => {
    const gate = {
      ...stamp,
      type: 'gate',
      child: CHILD.id,
      parent: ORIGINAL.id,
      result: 'promoted',
    };
    const pin = { ...stamp, type: 'instruction', instruction: OTHER.id, change: 'pinned' };
    assert.equal(best([gate]), CHILD.id);
    assert.equal(best([...meetings(...proof), gate, pin]), OTHER.id);
  });
});

import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import { ADDS_LESSON, files, LESSON, RIGHT, WRONG } from './calculator';

describe('deleting a lesson, from the command line', () => {
  afterEach(closeModels);

  it('takes only a whole id, and lets the same words be learned again', async () => {
    const user = await developer(files, { candidates: [RIGHT, WRONG], reflector: [ADDS_LESSON] });
    const learn = async () => (await user.solve('--candidates', '2', '--repairs', '0')).learned;
    const [{ id }] = await learn();
    const retirement = { id: 'r', at: new Date().toISOString(), type: 'lesson-retired' };
    const events = [{ ...retirement, lesson: id, reason: 'It hurts.' }];
    user.write({ '.grpo/evidence/2026-01/retired.json': JSON.stringify({ version: 1, events }) });
    user.commit();

    const refused = await user.json('lessons', 'delete', id.slice(0, 6));
    assert.deepEqual([refused.exitCode, user.status()], [2, '']);
    assert.match(refused.message, new RegExp(`To delete ${id}, give its whole id`));

    const deleted = await user.json('lessons', 'delete', id);
    assert.deepEqual([deleted.text, deleted.status], [LESSON, 'retired']);
    assert.match(user.status(), new RegExp(`D .grpo/lessons/${id}.md`));

    await learn();
    const [again] = await user.json('lessons', 'list');
    assert.deepEqual([again.id, again.status], [id, 'trial']);
  });
});

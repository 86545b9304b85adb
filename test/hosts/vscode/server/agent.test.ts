import assert from 'node:assert/strict';
import { agentProgram, FIX } from '../../../solve/agent/programs';
import { cleanEnvironment } from '../../../support/cli';
import { makeRepository } from '../../../support/repository';
import { files } from '../../cli/calculator';
import { startEditor } from './editor';

describe('an agent that the editor starts', () => {
  it("has the environment's key, as it would in a terminal", async () => {
    const env = { ...cleanEnvironment(), OPENAI_API_KEY: 'the-users-key' };
    const editor = await startEditor(makeRepository(files).root, { env });
    const command = agentProgram(`[ "$OPENAI_API_KEY" = the-users-key ] && ${FIX}`);

    try {
      editor.answers.allowTests = () => true;
      const settings = { agent: { command }, solve: { candidates: 1, repairs: 0 } };
      const { value } = await editor.call('solve', { task: 'Make add add.' }, settings);
      assert.equal(value.verdict, 'solved');
    } finally {
      await editor.close();
    }
  });
});

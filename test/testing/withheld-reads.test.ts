import assert from 'node:assert/strict';
import { withheldReads } from '../../src/testing/copy/withheld-reads';
import { PROJECTS } from '../support/projects';
import { planned } from './planned';

describe('the withheld files that code reads', () => {
  const files = ['.husky/_/h', 'keys/token', 'data/rows.csv', 'licence'];
  const cases: [string, string[]][] = [
    ["const units = ['h', '_', 'token'];", []],
    ["read('./keys/token');", ['keys/token']],
    ["read(join(root, 'keys', 'token'));", ['keys/token']],
    ["read(join(folder, 'rows.csv'));", ['data/rows.csv']],
    ["read('licence');", ['licence']],
  ];
  for (const [code, expected] of cases) {
    it(`are told from mere words in ${code}`, async () => {
      const { project } = await planned(PROJECTS.node.files);
      const readsIn = await withheldReads(project, { files, variables: [] });
      assert.deepEqual(readsIn({ own: '', used: [code], loaded: [] }).files, expected);
    });
  }
});

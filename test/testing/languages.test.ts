import assert from 'node:assert/strict';
import { manifest } from '../support/projects';
import { commandsOf } from './planned';

describe('a project in two languages', () => {
  const script = (test: string) => ({ 'package.json': manifest({ test }), 'site.js': '' });
  const python = { 'pyproject.toml': '', 'shop.py': '', 'test_shop.py': 'def test_a(): pass' };
  const [pytest, modules] = ['python3 -m pytest', 'node_modules/jest/index.js'];
  const moreJavascript = { 'a.js': '', 'b.js': '' };

  const cases: [string, Record<string, string>, string[], string[]][] = [
    ['its main one', { ...python, ...script('jest') }, [], [pytest]],
    ['both if both are in use', { ...python, ...script('jest') }, [modules], [pytest, 'npm test']],
    [
      'a script that runs both',
      { ...python, ...script('jest && pytest') },
      [modules],
      ['npm test'],
    ],
    ['no unused binding', { ...python, ...script('jest'), ...moreJavascript }, [], ['npm test']],
    [
      'a crate that the user builds',
      { ...python, 'Cargo.toml': '', 'src/lib.rs': '' },
      ['target/debug/shop'],
      [pytest, 'cargo test'],
    ],
  ];
  for (const [name, files, onDisk, commands] of cases) {
    it(`is tested by ${name}`, async () => {
      assert.deepEqual(await commandsOf(files, onDisk), commands);
    });
  }
});

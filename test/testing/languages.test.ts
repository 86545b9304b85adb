import assert from 'node:assert/strict';
import { manifest } from '../support/projects';
import { commandsOf } from './planned';

describe('a project in two languages', () => {
  const script = (test: string) => ({ 'package.json': manifest({ test }), 'site.js': '' });
  const python = { 'pyproject.toml': '', 'shop.py': '', 'test_shop.py': 'def test_a(): pass' };
  const [pytest, modules] = ['python3 -m pytest', 'node_modules/jest/index.js'];
  const moreJavascript = { 'a.js': '', 'b.js': '' };

  const goMod = (requirements: string) => ({
    'go.mod': `module shop\n\ngo 1.21\n\n${requirements}`,
    'shop_test.go': 'func TestA(t *testing.T) {}',
    ...script('jest'),
    ...moreJavascript,
  });
  const backEnd = goMod(`require (
\tgithub.com/BurntSushi/toml v1.3.2
\tshop/api v0.0.0
\tshop/db v0.0.0
\tgolang.org/x/sys v0.1.0 // indirect
\tgolang.org/x/net v0.1.0 // indirect
)

replace shop/api => ./api
replace (
\tshop/db v0.0.0 => ./db
)
`);
  const toml = (version: string) => `go/pkg/mod/github.com/!burnt!sushi/toml@${version}/go.mod`;
  const both = ['npm test', 'go test ./...'];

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
    ['Go too, once its modules are downloaded', backEnd, ['bin/go', toml('v1.3.2')], both],
    ['Go too, if it needs no modules', goMod(''), ['bin/go'], both],
    ['no Go whose modules are missing', backEnd, ['bin/go', toml('v1.0.0')], ['npm test']],
    ['no Go with one missing module', goMod('require a.io/b v1.0.0\n'), ['bin/go'], ['npm test']],
    ['no Go that is not installed', goMod(''), [], ['npm test']],
  ];
  for (const [name, files, onDisk, commands] of cases) {
    it(`is tested by ${name}`, async () => {
      assert.deepEqual(await commandsOf(files, onDisk), commands);
    });
  }
});

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { withCommands } from '../../src/hosts/terminal-remedies';
import { buttonsForProblem } from '../../src/hosts/vscode/protocol/buttons';

/** These word a remedy for the terminal, or answer a flag that the editor never passes. */
const FOR_THE_TERMINAL = [
  'src/export/import.ts',
  'src/hosts/terminal-remedies.ts',
  'src/library/rule-files/markers.ts',
  'src/models/keys.ts',
  'src/solve/runs/drafted-tests.ts',
  'src/testing/access/access.ts',
  'src/training/join.ts',
];

const sourcesIn = (...folders: string[]) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((one) => `${folder}/${one}`))
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.ts'));

function stringsIn(path: string) {
  const strings: string[] = [];
  const visit = (node: ts.Node) => {
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) strings.push(node.text);
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest));
  return strings;
}

describe('a remedy', () => {
  it('is never spelled out as a flag or a command in a message that can reach the editor', () => {
    const flags = sourcesIn('src/hosts/cli')
      .flatMap(stringsIn)
      .flatMap((text) => /^--[a-z-]+/.exec(text) ?? []);
    const spelledOut = new RegExp(
      `(?<![.\\w])grpo [a-z]|\\w [(\`]?(${flags.join('|')})(?![\\w=-])|"GRPO: `,
    );
    const offenders = sourcesIn('src')
      .filter((path) => !/^src.hosts.\w+\//.test(path))
      .filter((path) => stringsIn(path).some((text) => spelledOut.test(text)));
    assert.deepEqual(
      offenders.filter((path) => !FOR_THE_TERMINAL.includes(path)),
      [],
    );
    assert.ok(offenders.includes('src/hosts/terminal-remedies.ts'));
  });

  it('is a flag in the terminal, and in the editor a button that opens its setting', () => {
    const message = '`node --test --test-timeout 5` did not finish.';
    const remedies = [{ kind: 'setting', name: 'tests.timeoutSeconds' }] as const;

    assert.equal(
      withCommands(message, remedies),
      `${message} The flag for that is --test-timeout.`,
    );
    assert.deepEqual(buttonsForProblem({ kind: 'budget', message, remedies }), [
      { title: 'Open Setting', action: 'openSetting', setting: 'grpo.tests.timeoutSeconds' },
    ]);
  });
});

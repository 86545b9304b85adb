import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { CENTS, measuredLesson } from '../support/measured-lesson';
import { CART, LESSON, REPLIES, SHOP, startShopModel, type ShopModel } from '../support/shop';
import { command, discardEditors, extension, root, set, state } from './window';

const DRAFT = '.grpo/lessons/draft.md';
const CONFIG = '.grpo/config.json';
const TOKEN = ['ghp', 'q7Rw2Lp9Zk4Tn8Vb3Hs6Jd1Mf5Gc0Ye7Ua2Q'].join('_');

const uriOf = (path: string) => vscode.Uri.file(join(root, path));
const ask = <Value>(provider: string, ...args: unknown[]) =>
  vscode.commands.executeCommand<Value>(`vscode.execute${provider}Provider`, ...args);
const press = (action?: vscode.Command) =>
  vscode.commands.executeCommand(action!.command, ...(action!.arguments ?? []));

/** Replaces all of a file's text in its editor, without saving. */
async function type(path: string, text: string) {
  const editor = await vscode.window.showTextDocument(uriOf(path));
  await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, 1000, 0), text));
  return editor;
}

/** Waits until our diagnostics, each as "line severity: message", match these. */
function showsProblems(path: string, ...expected: RegExp[]) {
  return eventually(() => {
    const shown = vscode.languages
      .getDiagnostics(uriOf(path))
      .filter(({ source }) => source === 'GRPO')
      .map(
        ({ range, severity, message }) =>
          `${range.start.line + 1} ${vscode.DiagnosticSeverity[severity]}: ${message}`,
      );
    assert.equal(shown.length, expected.length, shown.join('\n'));
    shown.forEach((line, index) => assert.match(line, expected[index]));
  });
}

async function showsLenses(path: string, ...expected: string[]) {
  await vscode.window.showTextDocument(uriOf(path));
  let lenses: vscode.CodeLens[] = [];
  await eventually(async () => {
    lenses = await ask('CodeLens', uriOf(path));
    const shown = lenses.map(({ range, command }) => `${range.start.line + 1}: ${command?.title}`);
    assert.deepEqual(shown, expected);
  });
  return lenses;
}

async function hoverIn(path: string, line = 0) {
  const hovers = await ask<vscode.Hover[]>('Hover', uriOf(path), new vscode.Position(line, 4));
  return hovers.flatMap(({ contents }) => contents.map((part) => part['value'])).join('\n');
}

describe('in the editor', () => {
  let model: ShopModel;

  before(async () => {
    await extension.activate();
    model = await startShopModel();
    rmSync(join(root, '.grpo'), { recursive: true, force: true });
    writeFiles(root, {
      ...SHOP,
      ...measuredLesson({ model: '![x](command:quit) <img src=x>' }),
      [DRAFT]: 'Prefer early returns.\n',
      [CONFIG]: '{ "candidates": 1, "repairs": 0 }',
    });
    await set('model.baseUrl', model.baseUrl);
    await set('model.name', 'scripted');
  });

  afterEach(discardEditors);

  after(async () => {
    for (const name of ['model.baseUrl', 'model.name']) await set(name, undefined);
    rmSync(join(root, '.grpo/lessons'), { recursive: true });
    await model.close();
  });

  describe('a file in .grpo/, as it is typed', () => {
    it('shows each problem on its line, and nothing once it is mended', async () => {
      const cases: [string, ...RegExp[]][] = [
        ['---\nstatus: trial\nNo end.', /^1 Error: The front matter never ends/],
        ['---\nstatus: maybe\n---\nText.', /^2 Error: The status "maybe" is unknown/],
        [`\n${LESSON}`, /^2 Warning: This lesson repeats cents/],
        [LESSON.replace('drift', 'wander'), /^1 Warning: .* much the same as cents/],
        ['---\npaths: [legacy/**]\n---\nText.', /^2 Warning: .*stale.*No file matches legacy/],
        ['Be brief. '.repeat(20), /^1 Warning: This lesson has 40 words/],
        [`Log in first,\nwith ${TOKEN}.`, /^2 Error: This file seems to hold a secret/],
        ['---\npaths: [src/**]\n---\nPrefer early returns.'],
      ];
      for (const [text, ...problems] of cases) {
        await type(DRAFT, text);
        await showsProblems(DRAFT, ...problems);
      }
    });

    it('goes stale when the name that it was learned about is renamed', async () => {
      const renamed = (path: string) => ({ [path]: SHOP[path].replaceAll('toCents', 'cents') });
      await type(CENTS, `${LESSON}\n`);
      writeFiles(root, renamed('src/cart.js'));
      const editor = await type('src/money.js', renamed('src/money.js')['src/money.js']);
      await editor.document.save();
      await showsProblems(CENTS, /stale.*no longer holds toCents/);
      writeFiles(root, SHOP);
    });

    it('retires a duplicate by a quick fix', async () => {
      const { document } = await type(DRAFT, LESSON);
      await showsProblems(DRAFT, /repeats/);
      const range = new vscode.Range(0, 1, 0, 1);
      const [fix] = await ask<vscode.CodeAction[]>('CodeAction', document.uri, range, 'quickfix');
      await vscode.workspace.applyEdit(fix.edit!);
      assert.match(document.getText(), /^---\nstatus: retired\n---\nWhen summing/);
      await showsProblems(DRAFT);
    });

    it("shows a lesson's evidence in a hover, with the repository's words as plain text", async () => {
      await vscode.window.showTextDocument(uriOf(CENTS));
      await eventually(async () => assert.match(await hoverIn(CENTS), /trial · helps/));
      const hover = await hoverIn(CENTS);
      assert.match(hover, /\+\d+ points \(\+\d+ to \+\d+\) · 12 trials · 12 uses/);
      assert.ok(hover.includes(String.raw`\!\[x\]\(command\:quit\) \<img src\=x\>`), hover);

      await type(CENTS, 'Round at the very end.');
      assert.match(await hoverIn(CENTS), /Not measured yet[^]*starts it anew/);
    });

    it('describes and checks the config', async () => {
      await type(CONFIG, '{\n  "lookups": 99, // Why not?\n  "model": "mine",\n}');
      await showsProblems(
        CONFIG,
        /^2 Error: "lookups" is not valid/,
        /^3 Warning: .*never chooses/,
      );
      await eventually(async () => assert.match(await hoverIn(CONFIG, 1), /read.or.search/));
    });

    it('is diagnosed again after a crash, with no command to restart the server', async () => {
      const crashed = extension.exports.serverProcessId()!;
      process.kill(crashed, 'SIGKILL');
      await eventually(() =>
        assert.notEqual(extension.exports.serverProcessId() ?? crashed, crashed),
      );
      await type(DRAFT, LESSON);
      await showsProblems(DRAFT, /repeats/);
    });
  });

  describe('a source file', () => {
    it('has a lens only while a lesson names it, and the setting allows', async () => {
      await showsLenses('src/cart.js', '1: 1 lesson applies');
      await showsLenses('src/shipping.js');

      writeFiles(root, { '.grpo/lessons/pulled.md': '---\npaths: src\n---\nExport by name.' });
      await showsLenses('src/cart.js', '1: 2 lessons apply');

      await set('editor.lessonLens', false);
      await showsLenses('src/cart.js');
      await set('editor.lessonLens', undefined);
    });

    it('offers to solve a test that is known to fail, until its fix is applied', async () => {
      await showsLenses('test/cart.test.js');
      await command('checkSetup');
      await showsLenses('test/cart.test.js', '5: Solve with Lessons');

      await type('test/cart.test.js', `// Moved down.\n${SHOP['test/cart.test.js']}`);
      const [lens] = await showsLenses('test/cart.test.js', '6: Solve with Lessons');
      await press(lens.command);
      assert.equal(state().run?.verdict, 'solved');
      assert.deepEqual(state().run?.plan?.targets, [
        'test/cart.test.js > total has no rounding error',
      ]);

      await command('apply');
      await showsLenses('test/cart.test.js');
      await showsLenses('test/shipping.test.js', '5: Solve with Lessons');
      await command('undo');
      await showsLenses('test/cart.test.js', '6: Solve with Lessons');
    });

    it("offers a quick fix on another tool's diagnostic", async () => {
      // With one failing test there are no targets to choose, and no one here could click.
      rmSync(join(root, 'test/shipping.test.js'));
      const { document } = await type('src/cart.js', CART);
      const range = new vscode.Range(3, 2, 3, 8);
      const fixes = () => ask<vscode.CodeAction[]>('CodeAction', document.uri, range, 'quickfix');
      assert.deepEqual(await fixes(), []);

      const linter = vscode.languages.createDiagnosticCollection();
      const problem = { range, message: 'Floats drift.', severity: 1, source: 'lint', code: 'L7' };
      linter.set(document.uri, [problem]);
      model.willReply(REPLIES.right);
      await eventually(async () => assert.equal((await fixes())[0]?.title, 'Solve with Lessons'));
      await press((await fixes())[0].command);
      linter.dispose();
      assert.match(model.prompts[0].text, /src\/cart\.js:4: Floats drift\. \(lint L7\)/);
    });
  });
});

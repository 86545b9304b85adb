/** `npm run test:editor [suite | walk] [pattern]`: both parts by default, and all of their tests. */
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { Mocha } from 'mocha';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import '../../../support/environment';
import { makeRepository } from '../../../support/repository';
import { install } from './support/code-server';
import { DOWNLOADS, findEditor, type Editor } from './support/editor';
import { packageExtension } from './support/extension';
import { declareVendor, extensionLog, makeProfile, PLAIN_TEXT } from './support/profile';
import { SHOP } from './support/shop';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const [part, pattern = ''] = process.argv.slice(2);

/** The .vsix as the editor unpacks it, so that a file left out of the package fails here too. */
function extensionFolder(editor: Editor) {
  const { folder, vsix } = packageExtension();
  if (editor.kind === 'desktop') return folder;
  const extensions = install(editor, vsix);
  const name = readdirSync(extensions).find((entry) => entry.startsWith('grpo-lessons.'));
  return join(extensions, name!);
}

/** The mocha suite that runs inside the extension host, with the `vscode` API at hand. */
async function runSuite() {
  const editor = await findEditor();
  // Under the checkout, so that the bundle finds mocha.
  const bundle = join(DOWNLOADS, `suite-${process.pid}.cjs`);
  process.once('exit', () => rmSync(bundle, { force: true }));
  await build({
    entryPoints: [here('suite/main.ts')],
    outfile: bundle,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });

  const profile = makeProfile({ settings: PLAIN_TEXT });
  declareVendor(profile);
  const totals = join(profile.root, 'totals.json');
  const hidden = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  try {
    await runTests({
      vscodeExecutablePath:
        editor.kind === 'desktop' ? editor.executable : here('support/code-server-host.ts'),
      extensionDevelopmentPath: extensionFolder(editor),
      extensionTestsPath: bundle,
      extensionTestsEnv: {
        ...hidden,
        ...profile.env,
        GRPO_TEST_TOTALS: totals,
        GRPO_TEST_PATTERN: pattern,
      },
      launchArgs: [makeRepository(SHOP).root, ...profile.flags],
    });
    // An extension host that was killed exits with 0, and so does one that found no test.
    const { passes, failures } = existsSync(totals)
      ? JSON.parse(readFileSync(totals, 'utf8'))
      : { passes: 0, failures: 0 };
    if (passes === 0 || failures > 0) throw new Error(`${passes} passed and ${failures} failed.`);
  } catch (error) {
    console.error(`The extension's log:\n${extensionLog(profile)}`);
    throw error;
  }
}

/** The walk through the installed .vsix, with Playwright at the keyboard. */
async function runWalk() {
  const mocha = new Mocha({ timeout: 300_000, failZero: true, forbidOnly: true, grep: pattern });
  for (const name of readdirSync(here('walk')).filter((file) => file.endsWith('.test.ts'))) {
    mocha.addFile(here(`walk/${name}`));
  }
  await mocha.loadFilesAsync();
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the walk's tests failed.`);
}

try {
  if (part && part !== 'suite' && part !== 'walk')
    throw new Error('Name suite or walk, or neither.');
  if (part !== 'walk') await runSuite();
  if (part !== 'suite') await runWalk();
  process.exit(0);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}

import { execa } from 'execa';
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, developer } from '../support/cli';
import { temporaryFolder } from '../support/repository';
import { files, RIGHT, source } from './cli/calculator';
import { agentOf, closeAgents } from './mcp/agent';

/** Packs the build at hand and installs it, with no registry. Gives the folder of the package. */
async function installTarball() {
  const [stage, prefix] = [temporaryFolder('stage'), temporaryFolder('prefix')];
  for (const name of ['.gitignore', '.npmignore', 'README.md', 'LICENSE', 'tsconfig.json']) {
    cpSync(name, join(stage, name));
  }
  cpSync(dirname(CLI), join(stage, 'dist'), { recursive: true });
  // npm runs `prepare` even when told to ignore scripts, and the build is made already.
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  delete manifest.scripts.prepare;
  writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest));

  const quiet = ['--offline', '--no-audit', '--no-update-notifier', '--cache', temporaryFolder()];
  const npm = (...args) => execa('npm', [...args, ...quiet], { cwd: stage });
  const [{ filename }] = JSON.parse((await npm('pack', '--json')).stdout);
  await npm('install', '--global', '--prefix', prefix, `./${filename}`);
  return { bin: join(prefix, 'bin/grpo'), folder: join(prefix, 'lib/node_modules', manifest.name) };
}

describe("npm's package", () => {
  afterEach(closeAgents);

  it('installs with no dependency, and solves and serves outside the checkout', async () => {
    const { bin, folder } = await installTarball();
    const listing = (path) => readdirSync(path, { recursive: true, encoding: 'utf8' }).sort();
    assert.deepEqual(readdirSync(folder).sort(), ['LICENSE', 'README.md', 'dist', 'package.json']);
    assert.deepEqual(
      listing(join(folder, 'dist')),
      listing(dirname(CLI)).filter((path) => !path.endsWith('.map')),
    );

    const user = await developer(files, { candidates: [RIGHT] });
    const options = { cwd: user.root, env: user.environment, extendEnv: false };
    await execa(bin, ['solve', 'Make add add.', '--candidates', '1', '--apply'], options);
    assert.match(user.read(source), /a \+ b/);

    const agent = await agentOf(user, { cli: bin });
    assert.equal((await agent.call('verify_change', { task: 'Make add add.' })).verdict, 'solved');
  });
});

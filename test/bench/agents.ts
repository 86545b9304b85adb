/**
 * Runs other vendors' real programs through `grpo solve --agent`, against a scripted endpoint, and
 * checks what is read from them. It starts itself again under bubblewrap, with an empty home and
 * environment and a network that holds only that endpoint. `--bin` is where they are installed,
 * outside your home and /tmp.
 *
 *   agents --bin FOLDER [--only claude,codex] [--cases solves,asks]
 */
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir, networkInterfaces } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI } from '../support/cli';
import { PROJECTS } from '../support/projects';
import { CHARGE, startForAnyClient, type AnyScript } from '../support/providers/any-client';
import { makeRepository, temporaryFolder } from '../support/repository';

const { values: flags } = parseArgs({
  options: {
    bin: { type: 'string' },
    only: { type: 'string' },
    cases: { type: 'string' },
    enclosed: { type: 'boolean' },
  },
});

const { files, source, buggy, fixed } = PROJECTS.node;
const SUMMARY = 'It subtracted, and now adds.';
const QUESTION = 'Should strings be added too?';

/** How each is led to the endpoint, and its own tools for reading and editing a file. */
const AGENTS = {
  claude: (origin: string, file_path: string) => ({
    command: 'claude --model claude-sonnet-5',
    env: {
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'scripted-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    },
    calls: { Read: { file_path }, Edit: { file_path, old_string: buggy, new_string: fixed } },
  }),
  codex: (origin: string) => ({
    command: 'codex --model scripted',
    home: {
      '.codex/config.toml': `model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${origin}/v1"
stream_max_retries = 0
`,
    },
    calls: [
      ['exec_command', { cmd: `cat ${source}` }],
      ['exec_command', { cmd: `sed -i 's/${buggy}/${fixed}/' ${source}` }],
    ],
  }),
  gemini: (origin: string, file_path: string) => ({
    command: 'gemini --model gemini-2.5-pro',
    env: { GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: 'scripted-key' },
    home: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
    calls: {
      read_file: { file_path },
      replace: { file_path, instruction: 'Add.', old_string: buggy, new_string: fixed },
    },
  }),
  copilot: (origin: string, path: string) => ({
    command: 'copilot --model scripted',
    env: { COPILOT_PROVIDER_BASE_URL: `${origin}/v1`, COPILOT_OFFLINE: 'true' },
    calls: { view: { path }, edit: { path, old_str: buggy, new_str: fixed } },
  }),
  opencode: (origin: string, filePath: string) => ({
    command: 'opencode --model scripted/model',
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' },
    home: {
      '.config/opencode/opencode.json': JSON.stringify({
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${origin}/v1` },
            models: { model: { cost: { input: 1, output: 2 } } },
          },
        },
      }),
    },
    calls: { read: { filePath }, edit: { filePath, oldString: buggy, newString: fixed } },
  }),
};

type Ending = () => ReturnType<AnyScript>;

/** The model reads and edits if it `works`, and then gives `ending`. */
async function solve(
  name: string,
  { works = true, ending, args = [] }: { works?: boolean; ending: Ending; args?: string[] },
) {
  const { root } = makeRepository(files);
  const endpoint = await startForAnyClient(({ step, hasTools }) => {
    if (!hasTools) return { text: 'OK' };
    const [tool, input] = (works && calls[step]) || [];
    return tool ? { text: 'Next.', call: { name: tool, arguments: input } } : ending();
  });
  const agent = AGENTS[name](endpoint.origin, join(root, source));
  const calls = Array.isArray(agent.calls) ? agent.calls : Object.entries(agent.calls);

  const HOME = temporaryFolder('home');
  for (const [path, text] of Object.entries<string>(agent.home ?? {})) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(join(HOME, path), text);
  }
  const { stdout } = await execa(
    process.execPath,
    [
      CLI,
      'solve',
      'Make add add.',
      '--candidates=1',
      '--repairs=0',
      '--no-learn',
      '--json',
      '--agent',
      agent.command,
      ...args,
    ],
    { cwd: root, env: { HOME, ...agent.env }, stdin: 'ignore', reject: false },
  );
  await endpoint.close();
  const run = JSON.parse(stdout);
  if (works && run.verdict !== 'solved') {
    const shown = await execa(process.execPath, [CLI, 'show', '--candidate=1', '--transcript'], {
      cwd: root,
      reject: false,
    });
    console.log(shown.stdout.slice(-1500));
  }
  return { ...run, replies: endpoint.replies() };
}

const describeUsage = ({ inputTokens, outputTokens, estimated, cost }) =>
  `${estimated ? 'about ' : ''}${inputTokens} + ${outputTokens} tokens, cost ${cost?.toFixed(4) ?? 'unknown'}`;

const CASES = {
  async solves(name: string) {
    const run = await solve(name, { ending: () => ({ text: SUMMARY }) });
    assert.equal(run.verdict, 'solved', run.message);
    const [{ steps, actions, summary, usage }] = run.candidates;
    assert.deepEqual([steps, summary], [3, SUMMARY]);
    assert.deepEqual(
      actions.map(({ step, subject, failed }) => [step, subject.includes(source), failed]),
      [1, 2].map((step) => [step, true, false]),
    );
    assert.deepEqual(
      [usage.inputTokens, usage.cachedTokens, usage.outputTokens],
      [CHARGE.input, CHARGE.cached, CHARGE.output].map((tokens) => tokens * run.replies),
    );
    return describeUsage(usage);
  },
  async asks(name: string) {
    const run = await solve(name, {
      works: false,
      ending: () => ({ text: `QUESTION: ${QUESTION}` }),
    });
    assert.deepEqual([run.candidates[0].state, run.question], ['asked', QUESTION], run.message);
    return 'the question is passed on';
  },
  async 'times-out'(name: string) {
    const run = await solve(name, {
      ending: () => new Promise(() => {}),
      args: ['--agent-timeout=45'],
    });
    assert.equal(run.verdict, 'solved', run.message);
    assert.ok(run.usage.inputTokens > 0);
    return `${describeUsage(run.usage)}, of ${run.replies * CHARGE.input} + ${run.replies * CHARGE.output} charged`;
  },
  async 'is-logged-out'(name: string) {
    const run = await solve(name, { works: false, ending: () => 401 });
    assert.match(run.message, /could not log in/);
    return 'a fault, and no reward';
  },
};

async function enclose(bin: string) {
  const checkout = resolve(import.meta.dirname, '../..');
  const node = dirname(process.execPath);
  const emptied = ['/tmp', '/run', '/home', homedir()].filter((folder) => existsSync(folder));
  const { exitCode } = await execa(
    'unshare',
    [
      // Root without its capabilities could not start Codex's own sandbox.
      ...['--map-user=1000', '--map-group=1000'],
      // Bubblewrap covers parts of a /proc that it mounts, and then a solve could not mount its own.
      ...['--pid', '--fork', '--mount-proc', '--kill-child', 'bwrap'],
      ...['--unshare-net', '--unshare-ipc', '--die-with-parent', '--clearenv'],
      ...['--ro-bind', '/', '/', '--dev', '/dev', '--bind', '/proc', '/proc'],
      ...emptied.flatMap((folder) => ['--tmpfs', folder]),
      ...[checkout, node].flatMap((folder) => ['--ro-bind', folder, folder]),
      ...['--setenv', 'PATH', `${bin}:${node}:/usr/bin:/bin`, '--setenv', 'HOME', homedir()],
      ...[
        process.execPath,
        '--import',
        'tsx',
        import.meta.filename,
        ...process.argv.slice(2),
        '--enclosed',
      ],
    ],
    { cwd: checkout, stdio: 'inherit', reject: false },
  );
  process.exitCode = exitCode ?? 1;
}

async function runAll() {
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'The network is not private.');
  for (const name of flags.only?.split(',') ?? Object.keys(AGENTS)) {
    const { stdout } = await execa(name, ['--version'], { stdin: 'ignore', reject: false });
    console.log(`${name} ${/\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0] ?? 'is not installed'}`);
    for (const one of stdout ? (flags.cases?.split(',') ?? Object.keys(CASES)) : []) {
      const result = await CASES[one](name).catch((error: Error) => {
        process.exitCode = 1;
        return `FAILED ${error.message}`;
      });
      console.log(`  ${one}: ${result}`);
    }
  }
}

assert.ok(flags.bin, 'Name the folder of the programs with --bin.');
await (flags.enclosed ? runAll() : enclose(resolve(flags.bin)));

/** Aider on a HumanEvalFix workspace, with the settings that suit the model. */
import { execa } from 'execa';
import { join } from 'node:path';
import { cleanEnvironment } from '../../support/cli';
import { temporaryFolder, writeFiles } from '../../support/repository';
import { CONFINED, LANGUAGES, passes, requestFor, workspaceOf } from './humanevalfix';
import type { Relay } from './relay';

const MODEL = 'openai/measured';

/** A small model writes no valid diff, and at Aider's own temperature of 0 it loops until the cap. */
const SMALL = { edit_format: 'whole', use_temperature: 0.7, extra_params: { max_tokens: 900 } };
const STRONG = { edit_format: 'diff', extra_params: { max_tokens: 8000 } };

const OPTIONS = `--auto-test --map-tokens 0 --max-chat-history-tokens 100000
  --yes-always --no-auto-commits --no-gitignore --no-suggest-shell-commands --no-detect-urls
  --no-check-update --no-show-release-notes --no-show-model-warnings --no-analytics --no-pretty`;

/** It is given what a solve is: the request, the source, and the tests' output. It retries thrice. */
export async function solveWithAider(task, { program, relay }: { program: string; relay: Relay }) {
  const { source, command } = LANGUAGES[task.language];
  const { root, read } = workspaceOf(task);
  const home = temporaryFolder('aider');
  const { small, window } = relay.profile;
  writeFiles(home, {
    'settings.yml': JSON.stringify([{ name: MODEL, ...(small ? SMALL : STRONG) }]),
    'metadata.json': JSON.stringify({
      [MODEL]: { max_input_tokens: window, litellm_provider: 'openai', mode: 'chat' },
    }),
  });

  const confined = `timeout 10 bwrap ${CONFINED.join(' ')} --tmpfs /tmp --ro-bind ${root} ${root}`;
  const tests = `${confined} ${command}`;
  const { all } = await execa(tests, { cwd: root, shell: true, all: true, reject: false });
  relay.reset();
  const { stdout } = await execa(
    program,
    [
      ...OPTIONS.split(/\s+/),
      ...['--model', MODEL, '--openai-api-base', relay.baseUrl, '--openai-api-key', 'none'],
      ...['--model-settings-file', join(home, 'settings.yml')],
      ...['--model-metadata-file', join(home, 'metadata.json')],
      ...['--test-cmd', tests, '--message', `${requestFor(task)}\n\nThe tests say:\n${all}`],
      source,
    ],
    {
      cwd: root,
      env: { ...cleanEnvironment(), HOME: home, LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
      extendEnv: false,
      stdin: 'ignore',
    },
  );

  const tokens = relay.tokens();
  if (tokens === 0) throw new Error(`Aider never reached the model:\n${stdout}`);
  return { right: await passes(task, read(source), task.test), tokens, transcript: stdout };
}

import { execa } from 'execa';
import { CLI } from '../../support/cli';

/** Whichever model the environment names, or else the built-in one. */
export const MODEL = process.env.GRPO_MODEL ?? 'local';

/** One command of the product. */
export async function grpo(
  root: string,
  args: (string | number)[],
  { quiet = false, expected = [] } = {},
) {
  const { stdout, exitCode } = await execa(process.execPath, [CLI, ...args.map(String), '--json'], {
    cwd: root,
    env: { GRPO_MODEL: MODEL },
    stderr: quiet ? 'ignore' : 'inherit',
    reject: false,
  });
  const result = JSON.parse(stdout);
  // A fault of the endpoint or the machine is no result, and must not be recorded as a failure.
  if (exitCode > 1 && !expected.includes(result.fault))
    throw new Error(`grpo ${args[0]}: ${result.message}`);
  return result;
}

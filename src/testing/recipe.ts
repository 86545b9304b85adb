import { shortHash } from '../base/hash';
import type { Confinement } from '../workspace/slots/slot';
import type { Access } from './access/access';
import type { TestConfig } from './config';
import type { Step } from './step';

/** What a repository's tests would run, and what they were granted. The editor asks to allow it. */
export interface TestRecipe extends Access {
  readonly commands: readonly RecipeCommand[];
  readonly confined: boolean;
}

interface RecipeCommand {
  /** As the user knows it: `npm test`. */
  readonly command: string;
  /** What that comes to, once package scripts and make recipes are followed. */
  readonly lines: readonly { readonly folder: string; readonly line: string }[];
  /** Changes with those lines, and with the text of the shell scripts that they run. */
  readonly fingerprint: string;
}

/** Every package script has these, and a release that raises the version changes no command. */
const ROUTINE_VARIABLE = /^npm_(lifecycle_event|package_name|package_version)$/;

export function recipeOfPlan(
  plan: readonly Step[],
  { network, environment, ignoredFiles }: TestConfig,
  confinement: Confinement,
): TestRecipe {
  const commands = [...new Set(plan.map(({ command }) => command))].map((command) =>
    commandOf(
      command,
      plan.filter((step) => step.command === command),
    ),
  );
  const confined = confinement.kind === 'confined';
  return { commands, confined, network, environment, ignoredFiles };
}

function commandOf(command: string, steps: readonly Step[]): RecipeCommand {
  const sources = steps.map((step) => [step.folder, prefixOf(step), step.source]);
  return {
    command,
    lines: steps.flatMap((step) =>
      (prefixOf(step) + step.commandLines)
        .split('\n')
        .map((line) => ({ folder: step.folder, line: line.trim() }))
        .filter(({ line }) => line !== ''),
    ),
    fingerprint: shortHash(JSON.stringify([command, sources]), 32),
  };
}

/** What the planner took off the front of a line. `NODE_OPTIONS` alone can run any code. */
function prefixOf({ preamble, env }: Step): string {
  const assignments = Object.entries(env)
    .filter(([name]) => !ROUTINE_VARIABLE.test(name))
    .map(([name, value]) => `${name}=${value} `);
  return preamble + assignments.join('');
}

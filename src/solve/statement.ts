import { Fault } from '../base/fault';
import { redactSecrets } from '../base/secrets/secrets';
import { estimateTokens } from '../base/text/text';
import type { Syntax } from '../code/syntax/syntax';
import type { Config } from '../library/config';
import type { ImportedRule } from '../library/rule-files/withheld';
import type { ModelProfile } from '../models/chat';
import { describeFailures } from '../testing/failures';
import { countPassing } from '../testing/test-run';
import type { TaskStatement } from './context/context';
import { gatherContext } from './context/gather';
import type { SolveRequest } from './request';
import type { Plan } from './runs/run';
import { lackOfTargets, setAsideIn, type Testbed } from './scoring/testbed';
import { testCommandsOf } from './test-commands';

/** A small model does worse with more to read, and reads slowly. */
const SMALL_CONTEXT_TOKENS = 1200;
/** Code that only the task's words point to is a guess, which every step would pay for again. */
const GUESSED_CONTEXT_TOKENS = 4000;

type Subject = Pick<Testbed, 'snapshot' | 'targets' | 'replay'>;

interface StatementOptions {
  readonly request: Pick<SolveRequest, 'task' | 'files' | 'focus' | 'unlocked'>;
  readonly syntax: Syntax;
  readonly profile: ModelProfile;
  readonly config: Config;
  readonly importedRules?: readonly ImportedRule[];
}

export interface StatementWriter {
  /** Begins on a statement that may be wanted, while tests are still running. */
  anticipate(testbed: Subject): void;
  write(testbed: Testbed): Promise<TaskStatement>;
  /** Waits for what was begun, which reads the snapshot. */
  readonly settle: () => Promise<void>;
}

export function createStatementWriter(options: StatementOptions): StatementWriter {
  const early = new Map<string, Promise<TaskStatement | undefined>>();
  const keyOf = ({ snapshot, targets }: Subject): string =>
    JSON.stringify([snapshot.id, targets.map(({ id }) => id)]);

  return {
    anticipate(testbed) {
      if (early.has(keyOf(testbed))) return;
      // If this statement is wanted after all, its fault comes up again.
      const statement = describeTask(testbed, options).catch(() => undefined);
      early.set(keyOf(testbed), statement);
    },
    async write(testbed) {
      const known = await early.get(keyOf(testbed));
      return withCommands(known ?? (await describeTask(testbed, options)), testbed);
    },
    async settle() {
      await Promise.all(early.values());
    },
  };
}

export function writeStatement(
  options: StatementOptions & { readonly testbed: Testbed },
): Promise<TaskStatement> {
  return createStatementWriter(options).write(options.testbed);
}

function withCommands(statement: TaskStatement, testbed: Testbed): TaskStatement {
  return { ...statement, testCommands: testCommandsOf(testbed, statement.context) };
}

async function describeTask(testbed: Subject, options: StatementOptions): Promise<TaskStatement> {
  const { request, syntax, profile, config } = options;
  const { task, files = [], focus, unlocked = [] } = request;
  const targets = testbed.replay ? [] : testbed.targets;
  const failures = describeFailures(targets, roomForFailures(profile));

  // Half the window stays free for replies, lookups and repairs.
  const room = Math.floor(profile.window / 2) - estimateTokens(task + failures);
  if (room < 200) {
    throw new Fault(
      'usage',
      `The task and its failures leave no room for code in the model's window of ${profile.window} tokens.`,
      'Shorten the task, or use a model with a larger window.',
    );
  }
  const cap = profile.small ? Math.min(SMALL_CONTEXT_TOKENS, config.contextTokens) : Infinity;

  const isGuess = targets.length === 0 && files.length === 0 && !focus;
  const context = await gatherContext({
    snapshot: testbed.snapshot,
    syntax,
    task,
    targets,
    files,
    focus,
    budgetTokens: Math.min(config.contextTokens, isGuess ? GUESSED_CONTEXT_TOKENS : Infinity),
    roomTokens: Math.min(room, cap),
    smallModel: profile.small,
    importedRules: options.importedRules,
  });
  const hidden = testbed.replay && { hasHiddenTests: true };
  return { task: redactSecrets(task), context, failures, unlocked, ...hidden };
}

/** In characters. */
export function roomForFailures({ small, window }: ModelProfile): number {
  return small ? 500 : Math.min(5000, window / 3);
}

export function planOf(testbed: Testbed, { context }: TaskStatement, model: string): Plan {
  const { suite, baseline, targets } = testbed;
  return {
    model,
    suite: suite.summary,
    passing: countPassing(baseline.run),
    targets: targets.map(({ id }) => id),
    setAside: setAsideIn(testbed),
    ...lackOfTargets(testbed),
    sent: [
      ...context.guides.map(({ path, isCut }) => ({
        path,
        extent: isCut ? ('excerpt' as const) : ('whole' as const),
        reason: isCut ? "the repository's guide, cut to fit the window" : "the repository's guide",
      })),
      ...context.files.map(({ path, extent, reason }) => ({ path, extent, reason })),
    ],
  };
}

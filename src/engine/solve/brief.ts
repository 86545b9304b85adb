import type { ModelProfile } from '../../core/chat';
import type { Config } from '../../core/config';
import type { ImportedRule } from '../../core/exports/withheld';
import { describeFailures } from '../../core/failures';
import { Fault } from '../../core/fault';
import type { Plan } from '../../core/run';
import { redactSecrets } from '../../core/secrets';
import type { TestResult } from '../../core/test-run';
import { estimateTokens } from '../../core/text';
import type { Brief } from '../../core/context';
import type { SolveRequest } from '../api';
import { gatherContext } from '../context/gather';
import type { Syntax } from '../ports';
import { setAsideIn, type Bench } from './bench';

/** A small model does worse with more to read, and reads slowly. */
const SMALL_CONTEXT_TOKENS = 1200;

type Subject = Pick<Bench, 'snapshot' | 'targets'>;

interface BriefOptions {
  readonly request: Pick<SolveRequest, 'task' | 'files' | 'focus' | 'unlocked'>;
  readonly bench: Subject;
  readonly syntax: Syntax;
  readonly profile: ModelProfile;
  readonly config: Config;
  readonly importedRules?: readonly ImportedRule[];
}

export interface Briefer {
  /** Begins on a brief that may be wanted, while tests are still running. */
  anticipate(bench: Subject): void;
  write(bench: Subject): Promise<Brief>;
  /** Waits for what was begun, which reads the snapshot. */
  readonly settle: () => Promise<void>;
}

export function createBriefer(options: Omit<BriefOptions, 'bench'>): Briefer {
  let early: { bench: Subject; brief: Promise<Brief | undefined> } | undefined;
  const keyOf = ({ snapshot, targets }: Subject): string =>
    JSON.stringify([snapshot.id, targets.map(({ id }) => id)]);

  return {
    anticipate(bench) {
      // If this brief is wanted after all, its fault comes up again.
      early = { bench, brief: writeBrief({ ...options, bench }).catch(() => undefined) };
    },
    async write(bench) {
      const known = early && keyOf(early.bench) === keyOf(bench) ? await early.brief : undefined;
      return known ?? writeBrief({ ...options, bench });
    },
    async settle() {
      await early?.brief;
    },
  };
}

export async function writeBrief(options: BriefOptions): Promise<Brief> {
  const { request, bench, syntax, profile, config } = options;
  const { task, files = [], focus, unlocked = [] } = request;
  const failures = failuresFor(profile, bench.targets);

  // Half the window stays free for replies, lookups and repairs.
  const room = Math.floor(profile.window / 2) - estimateTokens(task + failures);
  if (room < 200) {
    throw new Fault(
      'usage',
      `The task and its failures leave no room for code in the model's window of ${profile.window} tokens.`,
      'Shorten the task, or use a model with a larger window.',
    );
  }
  const cap = profile.small ? SMALL_CONTEXT_TOKENS : Infinity;
  const budgetTokens = Math.min(config.contextTokens, room, cap);

  const { snapshot, targets } = bench;
  const context = await gatherContext({
    snapshot,
    syntax,
    task,
    targets,
    files,
    focus,
    budgetTokens,
    smallModel: profile.small,
    importedRules: options.importedRules,
  });
  return { task: redactSecrets(task), context, failures, unlocked };
}

export function failuresFor(profile: ModelProfile, failures: readonly TestResult[]): string {
  const limit = profile.small ? 500 : Math.min(5000, profile.window / 3);
  return describeFailures(failures, limit);
}

export function planOf(bench: Bench, { context }: Brief, model: string): Plan {
  const { suite, baseline, targets } = bench;
  return {
    model,
    suite: suite.summary,
    passing: baseline.run.results.filter(({ status }) => status === 'passed').length,
    targets: targets.map(({ id }) => id),
    setAside: setAsideIn(bench),
    sent: [
      ...context.guides.map(({ path }) => ({
        path,
        extent: 'whole' as const,
        reason: "the repository's guide",
      })),
      ...context.files.map(({ path, extent, reason }) => ({ path, extent, reason })),
    ],
  };
}

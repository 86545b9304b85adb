import { groupBy } from '../../base/collections';
import { clip } from '../../base/text/text';
import { hasParts } from '../parts/roles';
import { folderHolds } from '../project';
import type { Entry } from '../runner';
import type { Step } from '../step';
import type { TestRequest, TestResult, TestRun } from '../test-run';
import { runStep, type StepOptions, type StepOutcome } from './run-step';

const OUTPUT_LIMIT = 64_000;

export interface PlanOptions
  extends Omit<StepOptions, 'knownCommands' | 'onFinished'>, Pick<TestRequest, 'onProgress'> {
  /** The baseline's results, where it is known. */
  readonly baseline?: readonly TestResult[];
}

export interface PlanOutcome {
  readonly run: TestRun;
  readonly steps: readonly StepOutcome[];
}

/** Runs the steps of a plan in one slot, within one time limit. */
export async function runPlan(plan: readonly Step[], options: PlanOptions): Promise<PlanOutcome> {
  const start = performance.now();
  const only = options.only?.length ? options.only : undefined;
  const known = [...(options.baseline ?? []), ...(only ?? [])];
  const outcomes: StepOutcome[] = [];
  const { onProgress } = options;
  const stepsOf = stepFinder(plan, options.baseline ?? []);
  const wanted = only && new Map(only.map((result) => [result, stepsOf(result)]));

  const onFinished = (tests: number): void =>
    onProgress?.({
      finished: outcomes.reduce((sum, { entries }) => sum + entries.length, tests),
      elapsedMs: performance.now() - start,
    });

  // A build is there for the steps after it.
  const needed = new Set([...(wanted?.values() ?? [plan])].flat());
  for (const step of plan.slice(0, plan.findLastIndex((one) => needed.has(one)) + 1)) {
    const own = wanted && [...wanted].filter(([, steps]) => steps.includes(step));
    if (own?.length === 0 && step.role !== 'build') continue;
    if (step.role !== 'check' && outcomes.some((earlier) => blocks(earlier, step))) continue;

    const outcome = await runStep(step, {
      ...options,
      only: own && narrowing(own),
      onFinished: onProgress && onFinished,
      timeoutMs: Math.max(1, Math.round(options.timeoutMs - (performance.now() - start))),
      knownCommands: known.filter((result) => isResultOf(step, result)).map(({ name }) => name),
    });
    outcomes.push(outcome);
    if (outcome.timedOut) break;
  }
  return { steps: outcomes, run: summarise(outcomes, plan, Math.round(performance.now() - start)) };
}

function isResultOf(step: Step, { kind, name, unit }: TestResult): boolean {
  const mayBePart = step.role === 'test' && hasParts(step);
  return kind === 'command' && unit === step.folder && (name === step.line || mayBePart);
}

function mayHold(step: Step, result: TestResult): boolean {
  if (result.kind === 'command') return isResultOf(step, result);
  const isOutside = result.unit.startsWith('../');
  return step.runner !== 'exit-code' && (isOutside || folderHolds(step.folder, result.unit));
}

/** The steps that ran a test at baseline. For one that none ran, all those that could. */
function stepFinder(
  plan: readonly Step[],
  baseline: readonly TestResult[],
): (result: TestResult) => Step[] {
  const tests = plan.filter(({ role }) => role === 'test');
  const byUnit = groupBy(
    baseline.filter(({ kind, step }) => kind !== 'command' && step !== undefined),
    ({ unit }) => unit,
  );
  return (result) => {
    const { kind, unit, name } = result;
    const alike = (byUnit.get(unit) ?? []).filter(
      (other) => kind === 'load' || (kind === 'test' && other.name === name),
    );
    const steps = tests.filter((_, index) => alike.some(({ step }) => step === index));
    return steps.length > 0 ? steps : plan.filter((step) => mayHold(step, result));
  };
}

/** Naming a file to a command that does not normally run it could run it the wrong way. */
function narrowing(
  own: readonly (readonly [TestResult, readonly Step[]])[],
): TestResult[] | undefined {
  const results = own.map(([result]) => result);
  const isShared = own.some(([, steps]) => steps.length > 1);
  const isTooLong = new Set(results.map(({ unit }) => unit)).size > 50;
  return isShared || isTooLong || results.some(({ kind }) => kind === 'command')
    ? undefined
    : results;
}

function blocks({ step, exitCode }: StepOutcome, later: Step): boolean {
  return step.role === 'build' && exitCode !== 0 && folderHolds(step.folder, later.folder);
}

function summarise(
  outcomes: readonly StepOutcome[],
  plan: readonly Step[],
  durationMs: number,
): TestRun {
  const isComplete = outcomes.every(({ complete }) => complete);
  const end = isComplete ? 'complete' : 'incomplete';
  const output = outcomes.map(({ step, output }) => `$ ${step.line}\n${output}`).join('\n');
  const failedConnections = outcomes.reduce((sum, step) => sum + (step.failedConnections ?? 0), 0);

  return {
    ...(failedConnections > 0 && { failedConnections }),
    end: outcomes.some(({ timedOut }) => timedOut) ? 'timeout' : end,
    results: withIds(outcomes.flatMap((outcome) => entriesOf(outcome, plan))),
    output: clip(output, OUTPUT_LIMIT),
    durationMs,
    strayFiles: [...new Set(outcomes.flatMap(({ strayFiles }) => strayFiles))].sort(),
  };
}

function entriesOf({ step, entries }: StepOutcome, plan: readonly Step[]): readonly Entry[] {
  const tests = plan.filter(({ role }) => role === 'test');
  if (tests.length === 1 || step.role !== 'test') return entries;
  return entries.map((entry) => ({ ...entry, step: tests.indexOf(step) }));
}

/** Where an object happens to lie in memory, as Python, Go and Java print it in a case's label. */
const ADDRESS = /(?<=\b0x)[\da-fA-F]{9,16}\b|(?<=(?:[A-Z][\w$]*|;)@)[\da-f]{5,8}(?![\w.])/g;

/** Tests of one name in one file are told apart by their order. */
function withIds(reported: readonly Entry[]): TestResult[] {
  const entries = reported.map((entry) =>
    entry.kind === 'test' ? { ...entry, name: entry.name.replace(ADDRESS, '…') } : entry,
  );
  const taken = new Set(entries.map(titleOf));
  const uses = new Map<string, number>();

  return entries.map((entry) => {
    const title = titleOf(entry);
    let use = (uses.get(title) ?? 0) + 1;
    while (use > 1 && taken.has(`${title} (${use})`)) use += 1;
    uses.set(title, use);
    return { id: use === 1 ? title : `${title} (${use})`, ...entry };
  });
}

function titleOf({ kind, name, unit, file = unit }: Entry): string {
  if (kind === 'load') return `${unit === '.' ? 'the root package' : unit} (loading)`;
  return file === '.' || file === name ? name : `${file} > ${name}`;
}

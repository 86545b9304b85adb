import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isTestPath } from '../base/source-kinds';
import type { Slot, SlotCommand } from '../workspace/slots/slot';
import type { Activity, Watch } from './hangs';
import type { Project } from './project';
import { joinWords, quote, withoutOptions, type Options } from './shell';
import type { Call, Step } from './step';
import type { TestResult } from './test-run';

/** How to get per-test results out of one kind of test command. */
export interface Runner {
  /** Its value of `tests.runner`. */
  readonly name: string;
  /** As shown to the user. */
  readonly label: string;
  /** Finds it in the text of a script that cannot be taken apart. */
  readonly mention?: RegExp;
  /** Its options cannot all be given through the environment. */
  readonly needsArguments?: boolean;
  /** How many words of a command start it, such as 2 for `go test`. `false` if they start no such runner. */
  readonly wordsToStart?: (command: CommandWords) => number | false;
  launch(context: LaunchContext): Promise<Launch>;
  /** What a person would type in the step's folder to run this test, if it is of this runner's kind. */
  readonly oneTest?: (test: OneTest, call: Call | undefined) => string | undefined;
}

export interface OneTest {
  /** The test's unit, from the step's folder. */
  readonly path: string;
  /** Its enclosing groups, then its own name. */
  readonly names: readonly string[];
}

/** A command from one of its words on, behind any wrappers such as `npx`. */
interface CommandWords {
  readonly program: string;
  readonly args: readonly string[];
  readonly previous: string;
}

export interface LaunchContext {
  readonly project: Project;
  readonly step: Step;
  readonly slot: Slot;
  /** An empty folder of this step's own, at the same path for the command and for us. */
  readonly scratch: string;
  /** What the command will get, for a runner that adds to a variable. */
  readonly env: Readonly<Record<string, string>>;
  /** The tests to narrow to. Absent for a whole run. */
  readonly only?: readonly TestResult[];
  /** Present in a suite that is known to hang. */
  readonly watch?: Watch;
}

export interface Launch extends Pick<SlotCommand, 'line' | 'env' | 'onLine'> {
  /** The results so far. */
  read(): Promise<Report> | Report;
  readonly activity?: Activity;
  /** Called once the command has ended. */
  close?(): Promise<void>;
  /** What to show in place of output that is meant for machines. */
  output?(): string;
}

export interface Report {
  /** The runner reached its own end. */
  readonly complete: boolean;
  readonly entries: readonly Entry[];
  /** Something failed outside every test, such as an unhandled rejection. */
  readonly hasStrayError?: boolean;
  /** The commands of a script. It was told of no failure but a build's. */
  readonly parts?: readonly Part[];
}

export interface Part {
  readonly role: 'tests' | 'check' | 'build';
  readonly name: string;
  /** Where it ran. */
  readonly folder: string;
  readonly exitCode: number;
  readonly output: string;
  /** It is known for a check, and not taken for one because it follows the tests. */
  readonly isChecker: boolean;
}

/** A result as a runner gave it: it has no id yet, and its failure is raw. */
export interface Entry extends Omit<TestResult, 'id'> {
  /** The folder that paths in `failure` start from, when it is not the command's. */
  readonly base?: string;
  /** For a failed check: what it printed, from which its findings are read. */
  readonly checkOutputs?: readonly Pick<Part, 'output' | 'folder'>[];
}

export function loadFailure(unit: string, failure: string): Entry {
  return { kind: 'load', name: unit, unit, status: 'failed', failure };
}

export interface CallChange {
  readonly remove?: Options;
  /** Literal arguments, to go before and after the user's own. */
  readonly before?: readonly string[];
  readonly after?: readonly string[];
}

export function changeCall(call: Call, { remove = {}, before, after }: CallChange): string {
  const literal = (args: readonly string[] = []): string[] => args.map((arg) => quote(arg));
  const kept = joinWords(withoutOptions(call.args, remove));
  return [call.program, ...literal(before), kept, ...literal(after)].filter(Boolean).join(' ');
}

/** The user's call with their options, and with `after` in place of the tests that it named. */
export function callFor(
  call: Call,
  { after, valued = [] }: { readonly after: readonly string[] } & Pick<Options, 'valued'>,
): string {
  const args = call.args.filter(({ value }, index) => {
    const previous = call.args[index - 1]?.value ?? '';
    if (value.startsWith('-') || valued.includes(previous)) return true;
    // After an option that we do not know, only what looks like tests is taken for them.
    return /^-[^=]*$/.test(previous) && !isTestPath(value) && !isTestPath(`${value}/`);
  });
  return changeCall({ ...call, args }, { after });
}

export function unitsOf(results: readonly TestResult[]): string[] {
  return [...new Set(results.map(({ unit }) => unit))];
}

/** Writes a file that the command will load, and returns its path. */
export async function writeScratch(folder: string, name: string, text: string): Promise<string> {
  const path = join(folder, name);
  await writeFile(path, text);
  return path;
}

/** The same, for a runner that would transform or refuse any file but a dependency. */
export async function writeDependency(folder: string, name: string, text: string): Promise<string> {
  await mkdir(join(folder, 'node_modules'), { recursive: true });
  return writeScratch(join(folder, 'node_modules'), name, text);
}

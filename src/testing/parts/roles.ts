/** What each command of a script is there for, which decides what its failure means. */
import { basename } from 'node:path';
import {
  isBuilder,
  isChecker,
  isCoverageReport,
  mentionsChecker,
  onlyChecksTypes,
  recogniseCall,
  roleOfName,
} from '../plan/recognise';
import type { Project } from '../project';
import { wordsOf } from '../shell';
import type { Step } from '../step';
import type { Site, Stakes } from './instrument';
import { inlineScript } from './nested';

/** The failure of a command that is `ignored` counts for nothing, and stops nothing. */
export type Role = 'tests' | 'check' | 'build' | 'ignored';

export interface Command {
  /** Its role, where its words or the name of its script tell. */
  readonly purpose: Role | undefined;
  readonly stakes: Stakes;
  /** It runs further commands, which ask for themselves. */
  readonly isScript: boolean;
  /** Make has filled in its variables. */
  readonly isExpanded?: boolean;
  holdsFailedBuild?: boolean;
}

/** Whether a step has parts to follow. A script of nothing but plain tests is left to itself. */
export function hasParts({ role, call, runner, source, line }: Step): boolean {
  if (process.platform === 'win32' || role === 'build' || call) return false;
  if (role === 'check' || !/^(exit-code|junit|tap)$/.test(runner)) return true;
  return mentionsChecker(source) && (source !== line || /[;&|\n]/.test(line));
}

export async function purposeOf(
  argv: readonly string[],
  place: { project: Project; step: Step; folder: string; label: string; parent?: Command },
): Promise<Role | undefined> {
  const { project, step, folder, label, parent } = place;
  if (step.role === 'check' && !parent) return 'check';
  if (inlineScript(argv) !== undefined) return roleOfName(label) ?? parent?.purpose;

  const words = wordsOf(argv);
  if (argv.includes('--version') || argv.includes('--help')) return undefined;
  if (step.role !== 'check' && recogniseCall(words)) return 'tests';
  if (isCoverageReport(words) && step.role !== 'check') return 'ignored';
  if (isChecker(words) || (await onlyChecksTypes(project, folder, words))) return 'check';
  if (isBuilder(words) && !(parent?.purpose === 'check' && argv[0] === 'tsc')) return 'build';

  const names = argv.slice(0, 4).map((word) => basename(word));
  return roleOfName(names.join(' ')) ?? parent?.purpose;
}

/** As in a chain of `&&`, an unknown command prepares for the tests or checks after them. */
export function roleOf(
  { purpose, stakes, holdsFailedBuild }: Command,
  run: { readonly step: Step; readonly testsHaveRun: boolean; readonly hasReported?: boolean },
): Role | undefined {
  if (run.hasReported) return 'tests';
  if (holdsFailedBuild) return 'build';
  if (purpose || stakes !== 'failure') return purpose;
  if (run.step.runner === 'exit-code') return 'tests';
  return run.testsHaveRun ? 'check' : 'build';
}

/** The same in every run, so without a list of files that a patch could add to. */
export function nameOf(
  { text, tolerated }: Site,
  { argv, label, isExpanded }: { argv: readonly string[]; label: string; isExpanded: boolean },
): string {
  if (text === '') return tolerated ? `make ${label}` : `npm run ${label}`;
  if (!isExpanded && !/^"?\$[@*]/.test(text)) return text;

  const runsFile = /^(node|tsx|python[\d.]*|(ba)?sh|ruby|perl)$/.test(basename(argv[0] ?? ''));
  const firstOperand = runsFile ? 2 : 1;
  return argv
    .filter((word, index) => index < firstOperand || !/[\w-]\.\w+$|\w\/\w/.test(word))
    .join(' ');
}

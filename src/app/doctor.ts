import { groupBy } from '../base/collections';
import { Fault } from '../base/fault';
import { describeProblem } from '../base/file-problem';
import type { Remedy } from '../base/remedy';
import { clip, count, listSome } from '../base/text/text';
import { configOrDefaults } from '../library/store';
import type { Agent } from '../models/agent';
import type { Budget } from '../models/meter';
import type { Connection } from '../models/model';
import { canReflect, NO_LESSONS } from '../models/reflector';
import { totalTokens } from '../models/usage';
import { withCall, type Call } from '../solve/call';
import { PROBE_FILE, PROBE_PROMPT } from '../solve/candidates/agent/prompt';
import { withoutLessons } from '../solve/candidates/copy/showing';
import type { SolveHost } from '../solve/host';
import { freeze } from '../solve/preparation';
import { networkFault, takeBaseline } from '../solve/scoring/baseline';
import { faultForNeeds } from '../solve/scoring/needs';
import { missingPackageFault, snapshotFault } from '../solve/scoring/targets';
import { describeNotGranted } from '../testing/access/access';
import type { FoundTool } from '../testing/checks/checks';
import { describeNotRun } from '../testing/plan/plan';
import { countPassing, type SuiteSummary } from '../testing/test-run';
import type { Confinement } from '../workspace/slots/slot';
import type { Ports } from './ports';

export interface Finding {
  readonly subject: 'workspace' | 'store' | 'tests' | 'lint' | 'confinement' | 'model' | 'agent';
  readonly status: 'ok' | 'warning' | 'failed';
  readonly message: string;
  readonly remedies?: readonly Remedy[];
}

/** Tries each part on its own, so that one run names everything that needs mending. */
export function doctor(ports: Ports, host: SolveHost, budget?: Budget): Promise<Finding[]> {
  // A broken config is a finding like any other.
  const config = (): Promise<Call['config']> => configOrDefaults(ports.store);
  return withCall(
    { ports: { ...ports, store: { ...ports.store, config } }, host, budget },
    async (call) => {
      const findings = [
        ...(await examine('store', () => checkStore(call))),
        ...(await examine('tests', () => checkTests(call))),
      ];
      // Until the user agrees to run unconfined, no agent starts and no token is spent.
      const mustStop = findings.some(
        ({ subject, status }) => subject === 'confinement' && status === 'failed',
      );
      return mustStop
        ? findings
        : [...findings, ...(await examine('model', () => checkPlayers(call)))];
    },
  );
}

/** These faults have a subject of their own, whichever check met them. */
const SUBJECTS: Partial<Record<Fault['kind'], Finding['subject']>> = {
  workspace: 'workspace',
  agent: 'agent',
  unconfined: 'confinement',
};

async function examine(
  subject: Finding['subject'],
  check: () => Promise<Finding[]>,
): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { kind, message, remedies } = error;
    return [{ subject: SUBJECTS[kind] ?? subject, status: 'failed', message, remedies }];
  }
}

async function checkStore({ ports }: Call): Promise<Finding[]> {
  const { lessons, problems } = await ports.store.library();
  return [
    { subject: 'store', status: 'ok', message: `${count(lessons.length, 'lesson')} in .grpo/.` },
    ...problems.map((problem): Finding => ({
      subject: 'store',
      status: problem.severity === 'error' ? 'failed' : 'warning',
      message: describeProblem(problem),
    })),
  ];
}

async function checkTests(call: Call): Promise<Finding[]> {
  const { host, signal } = call;
  const { snapshot, suite } = await freeze(call, { disposable: true });
  host.emit({ type: 'step', step: 'baseline' });
  const baseline = await takeBaseline(suite, signal, { host });
  const { run, failing, flaky, needs } = baseline;
  const lack = faultForNeeds(baseline, []);
  if (lack) throw lack;

  const { commands, byExitCodeOnly, confinement, notGranted, notRun } = suite.summary;
  const passing = countPassing(run);
  const seconds = (run.durationMs / 1000).toFixed(1);
  const cutOff = needs.filter(({ lacks }) => lacks.network).map(({ id }) => id);
  const unrecorded = failing.filter((test) => test.lacksSnapshot);
  const [first] = passing === 0 ? failing : [];

  const warnings = [
    first && `No test passes. ${first.id} fails with: ${clip(first.failure ?? '', 500)}`,
    byExitCodeOnly &&
      'Tests are judged by exit code only. Have the command write JUnit XML or TAP for per-test results.',
    notRun && describeNotRun(notRun),
    notGranted !== undefined && {
      message: describeNotGranted(notGranted),
      remedies: [{ kind: 'grant-access' } as const],
    },
    flaky.length > 0 && `Flaky: ${listSome(flaky)}.`,
    unrecorded.length > 0 && snapshotFault(unrecorded),
    missingPackageFault(failing),
    cutOff.length > 0 && networkFault(cutOff),
  ].filter((warning) => warning !== false && warning !== undefined);

  return [
    { subject: 'workspace', status: 'ok', message: `${count(snapshot.files.length, 'file')}.` },
    {
      subject: 'tests',
      status: 'ok',
      message: `${describeCommands(commands)}: ${passing} passing and ${failing.length} failing, in ${seconds} s.`,
    },
    ...warnings.map(testWarning),
    ...toolFindings(await suite.checkTools(signal)),
    confinementFinding(confinement),
  ];
}

function describeCommands(commands: SuiteSummary['commands']): string {
  const alike = groupBy(commands, ({ command, runner }) => `${command} (${runner})`);
  const described = [...alike].map(([title, all]) => {
    const folders = all.map(({ folder }) => folder);
    return folders.join() === '.' ? title : `${title} in ${listSome(folders, 12)}`;
  });
  return described.join('; ');
}

function testWarning(warning: string | Pick<Finding, 'message' | 'remedies'>): Finding {
  const { message, remedies } =
    typeof warning === 'string' ? { message: warning, remedies: [] } : warning;
  return { subject: 'tests', status: 'warning', message, remedies };
}

const TOOL_STATES = [
  { state: 'ready', status: 'ok', lead: 'Patches are checked with' },
  { state: 'in-tests', status: 'ok', lead: 'The test command already runs' },
  { state: 'missing', status: 'warning', lead: 'Set up but not installed, and so left out:' },
] as const;

function toolFindings(tools: readonly FoundTool[]): Finding[] {
  return TOOL_STATES.flatMap(({ state, status, lead }): Finding[] => {
    const names = tools
      .filter((tool) => tool.state === state)
      .map(({ name, folder }) => (folder === '.' ? name : `${name} in ${folder}`));
    const message = `${lead} ${listSome(names, 12)}.`;
    return names.length > 0 ? [{ subject: 'lint', status, message }] : [];
  });
}

function confinementFinding(confinement: Confinement): Finding {
  if (confinement.kind === 'unconfined') {
    return {
      subject: 'confinement',
      status: 'warning',
      message: `Tests run unconfined. ${confinement.reason}`,
    };
  }
  const message = `Tests run confined, ${confinement.network ? 'with the' : 'with no'} network.`;
  return { subject: 'confinement', status: 'ok', message };
}

async function checkPlayers(call: Call): Promise<Finding[]> {
  const models = await call.connect();
  const { name, agent } = models.solver;
  if (!agent) return checkModels(call, models);

  return [
    ...(await examine('agent', async () => [await probeAgent(call, { name, agent })])),
    ...(canReflect(models)
      ? await examine('model', () => checkModels(call, { ...models, solver: models.reflector }))
      : [
          {
            subject: 'model',
            status: 'warning',
            message: NO_LESSONS.text,
            remedies: NO_LESSONS.remedies,
          } as const,
        ]),
  ];
}

async function checkModels(
  { signal }: Call,
  { solver, reflector, embedder }: Omit<Connection, 'close'>,
): Promise<Finding[]> {
  const models = reflector.name === solver.name ? [solver] : [solver, reflector];
  const messages = [{ role: 'user', content: 'Reply with the word OK.' }] as const;

  const answering: string[] = [];
  for (const model of models) {
    await model.complete({ messages, maxTokens: 16 }, { temperature: 0, signal });
    answering.push(
      `${model.name} answers, with a window of ${count(model.profile.window, 'token')}.`,
    );
  }
  if (embedder) {
    await embedder.embed(['OK'], signal);
    answering.push(`${embedder.name} embeds.`);
  }
  return answering.map((message) => ({ subject: 'model', status: 'ok', message }));
}

/** Has the agent write one file in a working copy, which takes its login and its leave to edit. */
async function probeAgent(
  { ports, host, signal, keep }: Call,
  { name, agent }: { readonly name: string; readonly agent: Agent },
): Promise<Finding> {
  host.emit({ type: 'progress', progress: { what: `Trying ${name}` } });
  const snapshot = keep(await ports.workspace.snapshot({ signal, disposable: true }));
  const job = { prompt: PROBE_PROMPT, shown: withoutLessons(snapshot), base: [] };
  const { changes, output, usage } = await agent.work(job, { signal });

  if (changes.files.some(({ path }) => path.endsWith(PROBE_FILE))) {
    const spent = agent.reports.tokens
      ? `That took ${count(totalTokens(usage), 'token')}.`
      : 'It does not report its tokens.';
    return { subject: 'agent', status: 'ok', message: `${name} wrote a file in a copy. ${spent}` };
  }
  const said = output.trim() ? ` It said:\n${clip(output.trim(), 600)}` : '';
  return {
    subject: 'agent',
    status: 'warning',
    message: `${name} ran, but did not write the file that it was asked for. Check that it may edit without asking.${said}`,
  };
}

/** Runs, plans and learning in words for a terminal. */
import { count, listSome, startOf } from '../../../base/text/text';
import { isAgentName } from '../../../models/agent';
import { totalTokens, type Usage } from '../../../models/usage';
import { describeAction, type Action } from '../../../solve/runs/action';
import type { Candidate, Learned, Learning, Plan, Run, Verdict } from '../../../solve/runs/run';
import type { Applied } from '../../../workspace/apply/journal';
import { oneLine, plain, styled } from '../output';

export function describePlan({ suite, passing, targets, setAside, sent, model }: Plan): string {
  const { commands, byExitCodeOnly, confinement } = suite;
  const how = commands.map(
    ({ command, folder, runner }) =>
      `${command}${folder === '.' || folder === '' ? '' : ` in ${folder}`} (${runner})`,
  );
  const results = byExitCodeOnly ? 'by exit code only' : `${passing} passing`;
  const safety =
    confinement.kind === 'confined'
      ? `confined${confinement.network ? ', with the network' : ''}`
      : `UNCONFINED. ${confinement.reason}`;

  const rows = [
    ['Tests', `${how.join(', ')}: ${results}; ${safety}`],
    [
      'Targets',
      targets.length > 0
        ? listSome(targets, 8)
        : 'none, so the verdict can be unverified at best (see --write-tests)',
    ],
    [
      'Set aside',
      listSome(
        setAside.map(({ id, reason }) => `${id} (${reason.replace('-', ' ')})`),
        5,
      ),
    ],
    [
      isAgentName(model) ? 'Naming' : 'Sending',
      listSome(
        sent.map(({ path, extent }) =>
          extent === 'whole' || isAgentName(model) ? path : `${path} (excerpt)`,
        ),
        20,
      ),
    ],
    ['Model', isAgentName(model) ? `${model}, which can read the whole snapshot` : model],
  ] as const;
  return rows.flatMap(([label, text]) => (text ? `  ${label.padEnd(10)}${text}` : [])).join('\n');
}

export function describeCandidate(candidate: Candidate): string {
  const { index, state, attempt, reward, fixed, broken, size, lessons, episodes, note } = candidate;
  const facts = [
    reward === null ? state : `reward ${reward.toFixed(2)}`,
    size.files > 0 &&
      `${fixed.length} fixed, ${broken.length} broken, +${size.added} -${size.removed}`,
    candidate.newTests.added > 0 && count(candidate.newTests.added, 'new test'),
    state !== 'waiting' && attempt > 1 && count(attempt, 'attempt'),
    lessons.length > 0 && `had ${count(lessons.length, 'lesson')}`,
    episodes.length > 0 && `recalled ${count(episodes.length, 'episode')}`,
    candidate.control && 'given nothing learned, for comparison',
    candidate.deferred && 'whole suite not run',
    candidate.specialCased && 'special-cases a test',
    candidate.withheld.length > 0 &&
      `protected: ${listSome(candidate.withheld.map(({ path }) => path))}`,
    candidate.steps > 1 && count(candidate.steps, 'step'),
    count(totalTokens(candidate.usage), 'token'),
    !!candidate.usage.cost && describeCost(candidate.usage.cost),
    state === 'waiting' && 'repairing…',
  ];
  const line = `Candidate ${index + 1}: ${facts.filter(Boolean).join(', ')}`;
  const remark = state === 'asked' ? `Asks: ${candidate.question}` : note;
  return remark ? `${line}\n  ${startOf(oneLine(remark), 200)}` : line;
}

/** "2: writing (3,400 tokens, $0.02)", or "2: waiting for the model (75 s)". */
export function describeActivity({ index, state, delay, usage, durationMs }: Candidate): string {
  const cost = usage.cost ? `, ${describeCost(usage.cost)}` : '';
  const spent = `${count(totalTokens(usage), 'token')}${cost}`;
  return `${index + 1}: ${delay ?? state} (${delay ? `${Math.round(durationMs / 1000)} s` : spent})`;
}

/** "  2 │ bash pytest -k total (exit code 1)". */
export function describeCall(index: number, action: Action): string {
  const subject = startOf(action.subject, 100);
  return `  ${index + 1} │ ${describeAction({ ...action, subject })}`;
}

const COLOURS = {
  solved: 'green',
  partial: 'yellow',
  unverified: 'yellow',
  unsolved: 'red',
  error: 'red',
} as const;

function describeVerdict(verdict: Verdict): string {
  return styled(COLOURS[verdict], verdict);
}

/** "solved", "cancelled", or "solved, then cancelled" for a run that was stopped with a winner. */
export function describeStanding({ status, verdict, winner }: Run): string {
  if (status === 'finished') return describeVerdict(verdict);
  return winner === null ? status : `${describeVerdict(verdict)}, then ${status}`;
}

export function describeOutcome(run: Run): string {
  const { verdict, message, winner, candidates, draftedTests, selection, question } = run;
  const won = winner === null ? undefined : candidates[winner];
  const diff = won ? `\n${describeDiff(won.diff)}` : '';
  const heading = draftedTests?.approved
    ? 'Approved tests, to be applied with the winner:'
    : 'Drafted tests, not used since nobody approved them (see --approve-tests):';
  const drafted = draftedTests ? `\n${heading}\n${describeDiff(draftedTests.diff)}` : '';
  return [
    drafted + diff,
    ...section('Its summary', won?.summary ? [won.summary] : []),
    ...section('Against it', won?.objections ?? []),
    ...section('Why it won', selection?.reasons ?? []),
    ...section(
      'Where the candidates disagree',
      selection?.disagreements.map((one) => one.message) ?? [],
    ),
    ...section('Question', question !== null && question !== won?.question ? [question] : []),
    describeResult({ verdict, message }),
  ].join('\n');
}

/** What a candidate told the user. A summary holds its author's question, if it has one. */
export function describeWords({ summary, question }: Candidate): string[] {
  return summary
    ? section('Its summary', [summary])
    : section('Its question', question ? [question] : []);
}

/** Indented, so that a model's words cannot pass for ours. */
function section(heading: string, paragraphs: readonly string[]): string[] {
  if (paragraphs.length === 0) return [];
  const lines = paragraphs.flatMap((text) => plain(text).split('\n'));
  return [styled('bold', `${heading}:`), ...lines.map((line) => `  ${line}`.trimEnd()), ''];
}

export function describeResult({ verdict, message }: Pick<Run, 'verdict' | 'message'>): string {
  return `${describeVerdict(verdict)}: ${plain(message)}`;
}

export function describeDiff(diff: string): string {
  return plain(diff).replace(/^[+-].*$/gm, (line) =>
    styled(line.startsWith('+') ? 'green' : 'red', line),
  );
}

const OPERATIONS: Record<Learned['op'], string> = {
  add: 'New lesson',
  modify: 'Rewrote a lesson',
  merge: 'Merged lessons',
  delete: 'Retired a lesson',
  propose: 'Proposed a change to an approved lesson',
};

export function describeLearning({ learned, diagnosis, whyNoLesson }: Learning): string[] {
  return [
    ...(diagnosis ? [`Why attempts failed: ${oneLine(diagnosis)}`] : []),
    ...(whyNoLesson && learned.length === 0 ? [`No lesson: ${oneLine(whyNoLesson)}`] : []),
    ...learned.map(
      ({ op, id, text }) =>
        `${OPERATIONS[op]} (${oneLine(id)}):\n  ${styled('bold', oneLine(text))}`,
    ),
    ...(learned.length > 0
      ? ['Review it with: grpo lessons list. Commit .grpo/ to share it.']
      : []),
  ];
}

export function describeUsage(usage: Usage): string {
  const tokens = `${usage.estimated ? 'about ' : ''}${count(totalTokens(usage), 'token')}`;
  return `${tokens}, ${usage.cost === null ? 'cost unknown' : describeCost(usage.cost)}`;
}

function describeCost(dollars: number): string {
  return `$${dollars.toFixed(dollars < 0.1 && dollars > 0 ? 4 : 2)}`;
}

export function describeApplied({ paths, merged }: Applied): string {
  const warning =
    merged.length > 0
      ? ` You had edited ${listSome(merged)} meanwhile; the merged result is untested.`
      : '';
  return plain(`Applied to ${listSome(paths, 8)}.${warning} Take it back with: grpo undo`);
}

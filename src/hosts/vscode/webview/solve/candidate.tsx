import type { VNode } from 'preact';
import type { Candidate, CandidateState, LibraryReport, Run } from '../../protocol/values';
import { candidateName, count } from '../../protocol/wording';
import { act } from '../bridge';
import { Note } from '../callouts';
import { Disclosure, Icon, IconButton, Link, Tag, type Tone } from '../controls';
import { duration, spending } from '../figures';
import { named, NameList } from '../name-list';
import { Prose } from '../prose';
import { Row, Toolbar } from '../rows';
import { Given } from './given';
import { Steps } from './steps';
import { WithheldNote } from './withheld';

/** How many of its latest calls a candidate shows while it works. */
const LIVE_STEPS = 3;

const STATES: Record<CandidateState, string> = {
  waiting: 'waiting',
  writing: 'writing',
  reading: 'reading',
  running: 'running a command',
  testing: 'testing',
  done: 'done',
  'gave-up': 'gave up',
  asked: 'has a question',
  stopped: 'stopped',
  faulted: 'could not run',
};

interface CandidateProps {
  candidate: Candidate;
  /** `null` until the verdict. Only then is there something to open or apply. */
  run: Run | null;
  /** The index of the run's candidate that is in the user's files. */
  applied: number | undefined;
  report: LibraryReport | undefined;
  folder: string;
}

export function CandidateCard({ candidate, run, applied, report, folder }: CandidateProps): VNode {
  const { index, state, delay, attempt, reward, specialCased, actions } = candidate;
  const note = state === 'asked' ? candidate.question : candidate.note;
  const isAtWork = !run && ['waiting', 'writing', 'reading', 'running', 'testing'].includes(state);
  const name = candidateName(index);

  return (
    <Row label={name}>
      <div class="line centred wrapping">
        <Icon {...iconOf(candidate)} />
        <strong>{name}</strong>
        {run?.winner === index && <Tag tone="good">winner</Tag>}
        {run?.winner !== index && applied !== index && (
          <span class="muted">{delay ?? STATES[state]}</span>
        )}
        {applied === index && <Tag tone="info">applied</Tag>}
        {run && <Actions run={run} candidate={candidate} isApplied={applied === index} />}
      </div>
      <Disclosure name={`candidate ${index}`} summary={<Figures candidate={candidate} />}>
        {candidate.summary && run?.winner !== index && (
          <p class="prose">
            <Prose text={candidate.summary} />
          </p>
        )}
        <NameList title="Against it" items={named(candidate.objections)} />
        <NameList title="Its tests that failed before" items={named(candidate.newTests.red)} />
        <NameList title="Fixed" items={named(candidate.fixed)} />
        <NameList title="Broken" items={named(candidate.broken)} />
        {!isAtWork && <Steps actions={actions} />}
        <Given candidate={candidate} report={report} />
        {reward !== null && attempt > 1 && candidate.firstReward !== null && (
          <p class="muted">Its first attempt earned {candidate.firstReward.toFixed(2)}.</p>
        )}
      </Disclosure>
      {isAtWork && (
        <div class="indented">
          <Steps actions={actions.slice(-LIVE_STEPS)} />
        </div>
      )}
      {applied === index && (
        <p class="indented">
          It is in your files. <Link onClick={() => act('undo')}>Take It Back</Link>
        </p>
      )}
      {candidate.deferred && <Note tone="warning">The whole suite has not been run on it.</Note>}
      {specialCased && <Note tone="warning">It special-cases a test's input.</Note>}
      {candidate.withheld.map((withheld) => (
        <WithheldNote key={withheld.path} {...withheld} folder={folder} />
      ))}
      {note && (
        <p class="muted prose clamped indented" title={note}>
          <Prose text={note} />
        </p>
      )}
    </Row>
  );
}

function Figures({ candidate }: { candidate: Candidate }): VNode {
  const { reward, fixed, broken, size, usage, attempt, steps, episodes, durationMs } = candidate;
  return (
    <span class="figures">
      {reward !== null && (
        <>
          <span>reward {reward.toFixed(2)}</span>
          <span>{fixed.length} fixed</span>
          <span class={broken.length > 0 ? 'removed' : ''}>{broken.length} broken</span>
        </>
      )}
      {size.files > 0 && (
        <span>
          <span class="added">+{size.added}</span> <span class="removed">−{size.removed}</span>
        </span>
      )}
      {attempt > 1 && <span>attempt {attempt}</span>}
      {steps > 1 && <span>{count(steps, 'step')}</span>}
      {episodes.length > 0 && <span>{count(episodes.length, 'episode')}</span>}
      <span>{spending(usage)}</span>
      {durationMs > 0 && <span>{duration(durationMs)}</span>}
    </span>
  );
}

function Actions(props: { run: Run; candidate: Candidate; isApplied: boolean }): VNode {
  const { run, candidate, isApplied } = props;
  const choice = { run: run.run, candidate: candidate.index };
  const changed = candidate.size.files > 0;
  const winner = run.candidates[run.winner ?? -1];
  return (
    <Toolbar subject={candidateName(candidate.index)}>
      {changed && (
        <IconButton
          icon="diff-multiple"
          label="Open Diff"
          onClick={() => act('openDiff', choice)}
        />
      )}
      {changed && winner && winner.diff !== candidate.diff && (
        <IconButton
          icon="git-compare"
          label="Compare with the Winner"
          onClick={() => act('compare', { ...choice, against: winner.index })}
        />
      )}
      <IconButton
        icon="output"
        label="Open Test Output"
        onClick={() => act('openTestOutput', choice)}
      />
      <IconButton
        icon="comment-discussion"
        label="Open Transcript"
        onClick={() => act('openTranscript', choice)}
      />
      {changed && !isApplied && (
        <IconButton
          icon="check"
          label="Apply This Candidate"
          onClick={() => act('apply', choice)}
        />
      )}
    </Toolbar>
  );
}

function iconOf({ state, reward, broken, specialCased }: Candidate): { name: string; tone: Tone } {
  switch (state) {
    case 'waiting':
      return { name: 'circle-large-outline', tone: 'muted' };
    case 'writing':
    case 'reading':
    case 'running':
    case 'testing':
      return { name: 'loading', tone: 'muted' };
    case 'asked':
      return { name: 'question', tone: 'warning' };
    case 'gave-up':
    case 'stopped':
      return { name: 'circle-slash', tone: 'muted' };
    case 'faulted':
      return { name: 'debug-disconnect', tone: 'warning' };
    case 'done':
      if (reward === 1 && !specialCased) return { name: 'pass', tone: 'good' };
      if (reward && broken.length === 0) return { name: 'warning', tone: 'warning' };
      return { name: 'error', tone: 'bad' };
  }
}

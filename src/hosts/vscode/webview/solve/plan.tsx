import type { VNode } from 'preact';
import type { Access, Confinement, Plan, SetAside } from '../../protocol/values';
import { count } from '../../protocol/wording';
import { act } from '../bridge';
import { Note } from '../callouts';
import { Disclosure, Link } from '../controls';
import { named, NameList } from '../name-list';

const SET_ASIDE: Record<SetAside['reason'], string> = {
  flaky: 'flaky',
  'needs-network': 'needs the network',
  'needs-access': 'needs a private file or variable',
  'already-failing': 'already failing',
};

/** What limits the verdict or puts the machine at risk stays in sight when the plan is folded. */
export function PlanSummary({ plan, finished }: { plan: Plan; finished: boolean }): VNode {
  const { suite, targets, setAside, sent } = plan;
  const commands = suite.commands.map(({ command, folder, runner }) => ({
    name: command,
    remark: folder === '.' || folder === '' ? runner : `${runner}, in ${folder}`,
  }));

  return (
    <section class="stack tight" aria-label="Plan">
      <Disclosure
        name={finished ? 'finished plan' : 'plan'}
        startsOpen={!finished}
        summary={
          <>
            <span class="heading">Plan</span>{' '}
            <span class="muted small">
              {count(targets.length, 'target')}, {count(plan.passing, 'passing test')}
            </span>
          </>
        }
      >
        <NameList title="Test command" items={commands} />
        {suite.confinement.kind === 'confined' && (
          <p class="muted">{describe(suite.confinement)}</p>
        )}
        <NameList title="Targets" items={named(targets)} />
        <NameList
          title="Set aside"
          items={setAside.map(({ id, reason }) => ({ name: id, remark: SET_ASIDE[reason] }))}
        />
        <NameList
          title={`Sent to ${plan.model}`}
          items={sent.map(({ path, extent, reason }) => ({
            name: path,
            remark: extent === 'excerpt' ? `excerpt, ${reason}` : reason,
          }))}
        />
      </Disclosure>
      {setAside.some(({ reason }) => reason === 'needs-network') && (
        <Note tone="warning">
          Some tests need the network, and check nothing without it.{' '}
          <Link onClick={() => act('allowNetwork')}>Allow Network</Link>
        </Note>
      )}
      {suite.notGranted && (
        <Note tone="warning">
          The tests run without {namesOf(suite.notGranted)}, which the repository asks for.{' '}
          <Link onClick={() => act('reviewAccess')}>Review Test Access</Link>
        </Note>
      )}
      {suite.byExitCodeOnly && (
        <Note tone="warning">Judged by exit code only: single tests cannot be told apart.</Note>
      )}
      {suite.confinement.kind === 'unconfined' && (
        <Note tone="warning">{describe(suite.confinement)}</Note>
      )}
    </section>
  );
}

function namesOf({ network, environment, ignoredFiles }: Access): string {
  return [...(network ? ['the network'] : []), ...environment, ...ignoredFiles].join(', ');
}

function describe(confinement: Confinement): string {
  if (confinement.kind === 'unconfined') {
    return `Unconfined: model-written code runs with your access. ${confinement.reason}`;
  }
  return `Confined, ${confinement.network ? 'with' : 'without'} the network.`;
}

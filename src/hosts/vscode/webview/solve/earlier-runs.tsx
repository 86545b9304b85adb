import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RunSummary } from '../../protocol/sidebar';
import { act } from '../bridge';
import { TONE_ICONS } from '../callouts';
import { Disclosure, Icon, Link } from '../controls';
import { moment } from '../figures';
import { Prose } from '../prose';
import { Row, Rows } from '../rows';
import { standingOf } from './verdict';

const PAGE = 10;

interface EarlierRunsProps {
  /** The ids of the latest run, which is left out, and of the one on show. */
  latest: string | undefined;
  shown: string | undefined;
}

export function EarlierRuns(props: EarlierRunsProps): VNode {
  return (
    <Disclosure name="earlier runs" flush summary={<span class="heading">Earlier runs</span>}>
      <RunList {...props} />
    </Disclosure>
  );
}

function RunList({ latest, shown }: EarlierRunsProps): VNode {
  const [length, setLength] = useState(PAGE);
  const [runs, setRuns] = useState<readonly RunSummary[]>();
  // Two more than are listed: the latest, and one that tells whether there are others.
  useEffect(() => void act('listRuns', length + 2).then(setRuns), [latest, length]);

  if (!runs) return <p class="muted">Reading the runs…</p>;
  const earlier = runs.filter(({ run }) => run !== latest);
  if (earlier.length === 0) return <p class="muted">None yet. Each solve is kept here.</p>;

  return (
    <>
      <Rows label="Earlier runs">
        {earlier.slice(0, length).map((run) => (
          <RunRow key={run.run} run={run} current={run.run === shown} />
        ))}
      </Rows>
      {earlier.length > length && <Link onClick={() => setLength(length + PAGE)}>Show More</Link>}
    </>
  );
}

function RunRow({ run, current }: { run: RunSummary; current: boolean }): VNode {
  const { title, tone } = standingOf(run);
  const show = (): unknown => act('showRun', run.run).then(() => window.scrollTo({ top: 0 }));
  return (
    <Row>
      <button type="button" class="line item" aria-current={current} onClick={show}>
        <Icon name={TONE_ICONS[tone]} tone={tone} />
        <span class="grow">
          <span class="clamped">
            <Prose text={run.task} />
          </span>
          <span class="figures">
            <span>{title}</span> <span>{moment(run.startedAt)}</span>
          </span>
        </span>
      </button>
    </Row>
  );
}

import type { VNode } from 'preact';
import type { SidebarState } from '../../protocol/sidebar';
import type { InstructionReport, LibraryReport } from '../../protocol/values';
import { act } from '../bridge';
import { Button, Disclosure } from '../controls';
import { useDrafts } from '../drafts';
import { FileProblems } from '../file-problems';
import { JobProgress } from '../job/job-progress';
import { JobStatus } from '../job/job-status';
import { Row, Rows } from '../rows';
import { InstructionForm, UnfiledDraft } from './instruction-form';
import { InstructionSummary, isInPlay } from './instruction-summary';

const INTRODUCTION =
  'Each candidate gets one way of working. Those that earn more reward get a larger share.';
const UNTRIED = 'None has been tried here yet. Solve a task, and their shares begin to move.';

interface InstructionsProps {
  state: SidebarState;
  report: LibraryReport;
  folder: string;
}

export function InstructionsView({ state, report, folder }: InstructionsProps): VNode {
  const { job, trusted } = state;
  const drafts = useDrafts<string>(`instruction drafts ${folder}`);
  const population = report.instructions.toSorted((a, b) => b.share - a.share);
  const isListed = (one: InstructionReport): boolean => isInPlay(one) || drafts.all.has(one.id);
  const retired = population.filter((one) => !isListed(one));
  const unfiled = [...drafts.all.keys()].filter((id) => !population.some((one) => one.id === id));
  const isUntried = population.every(({ uses }) => uses === 0);

  const row = (instruction: InstructionReport): VNode => (
    <Row key={instruction.id}>
      {drafts.all.has(instruction.id) ? (
        <InstructionForm instruction={instruction} drafts={drafts} />
      ) : (
        <InstructionSummary
          instruction={instruction}
          population={population}
          idle={!job}
          onEdit={trusted ? () => drafts.open(instruction.id, instruction.text) : undefined}
        />
      )}
    </Row>
  );

  return (
    <>
      <FileProblems
        problems={report.problems.filter(({ file }) => file.includes('/instructions/'))}
      />
      <p class="muted">{isUntried ? `${INTRODUCTION} ${UNTRIED}` : INTRODUCTION}</p>
      {job && <JobProgress job={job} />}
      {trusted && !job && (
        <Button
          secondary
          title="Write a new instruction from past failures, and replay past tasks to test it. This spends tokens."
          onClick={() => act('evolve')}
        >
          Evolve Now
        </Button>
      )}
      <JobStatus state={state} tab="instructions" />
      {unfiled.map((id) => (
        <UnfiledDraft key={id} id={id} drafts={drafts} />
      ))}
      <Rows label="Instructions">{population.filter(isListed).map(row)}</Rows>
      {retired.length > 0 && (
        <Disclosure name="retired instructions" flush summary={`Retired (${retired.length})`}>
          <Rows label="Retired instructions">{retired.map(row)}</Rows>
        </Disclosure>
      )}
    </>
  );
}

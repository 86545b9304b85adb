import type { VNode } from 'preact';
import type { LessonReport, LessonStatus, Standing } from '../../protocol/values';
import { count, describeSavings, pointsWithin } from '../../protocol/wording';
import { act } from '../bridge';
import { Note } from '../callouts';
import { Link, Tag, type Tone } from '../controls';
import { day } from '../figures';
import { named, NameList } from '../name-list';
import { Prose } from '../prose';
import { awaitsDecision } from './filter';
import { Decision, LessonToolbar } from './lesson-actions';

const STATUSES: Record<LessonStatus, string> = {
  trial: 'On trial: half of the candidates get it, so that its effect can be measured.',
  approved: 'Approved: candidates get it wherever it applies.',
  retired: 'Retired: no candidate gets it, and it is not learned again.',
};

const PROPOSAL = 'It rewrites an approved lesson, and is not used until you approve it.';

const STANDINGS: Record<Standing, { tone?: Tone; title: string }> = {
  helps: {
    tone: 'good',
    title: 'Candidates measurably pass more often with it, or with less effort.',
  },
  hurts: {
    tone: 'bad',
    title: 'Candidates measurably pass less often with it, or with more effort.',
  },
  stale: { tone: 'warning', title: 'What it names is gone from the repository.' },
  unproven: { title: 'Too little evidence either way, as for most lessons.' },
};

interface LessonProps {
  lesson: LessonReport;
  library: readonly LessonReport[];
  /** Without it, the lesson can only be read. */
  onEdit?: () => void;
}

export function LessonSummary({ lesson, library, onEdit }: LessonProps): VNode {
  const { text, standing, domain, paths } = lesson;
  const scope = [domain, paths.join(', ')].filter(Boolean).join(' · ');

  return (
    <>
      <p class="prose">
        <Prose text={text} />
      </p>
      <div>
        {scope && <p class="muted small">{scope}</p>}
        <Effect lesson={lesson} />
        <Origin lesson={lesson} linked={onEdit !== undefined} />
      </div>
      <Remarks lesson={lesson} library={library} />
      {onEdit && awaitsDecision(lesson) && <Decision lesson={lesson} onEdit={onEdit} />}
      <div class="line centred wrapping">
        <StatusTag lesson={lesson} />
        <Tag {...STANDINGS[standing]}>{standing}</Tag>
        <LessonToolbar lesson={lesson} onEdit={onEdit} />
      </div>
    </>
  );
}

export function StatusTag({ lesson: { status, proposal } }: { lesson: LessonReport }): VNode {
  if (!proposal) return <Tag title={STATUSES[status]}>{status}</Tag>;
  return (
    <Tag tone="info" title={PROPOSAL}>
      proposed
    </Tag>
  );
}

/** Why it is stale or retired, or what the model proposes. */
export function Remarks({ lesson, library }: Omit<LessonProps, 'onEdit'>): VNode {
  const { note, proposal, standing, supersedes } = lesson;
  const rewritten = proposal
    ? library.filter(({ id, status }) => supersedes.includes(id) && status !== 'retired')
    : [];
  return (
    <>
      {note && (!proposal || standing === 'stale') && (
        <Note tone={standing === 'unproven' ? 'info' : 'warning'}>
          <Prose text={note} />
        </Note>
      )}
      <NameList title="Proposed in place of" items={named(rewritten.map(({ text }) => text))} />
    </>
  );
}

function Effect({ lesson }: { lesson: LessonReport }): VNode {
  const { utility, interval, trials, uses } = lesson;
  const savings = describeSavings(lesson);
  return (
    <p class="figures">
      {interval ? (
        <>
          <span title="Its effect on first-attempt reward, in hundredths, with the 90% interval.">
            {pointsWithin(utility, interval)}
          </span>
          {savings && (
            <span title="Among the candidates that passed, with it against without.">
              {savings}
            </span>
          )}
          <span title="Tasks that compared candidates with and without it.">
            {count(trials, 'trial')}
          </span>
        </>
      ) : (
        <span>Effect not measured yet</span>
      )}
      <span title="Candidates that had it.">{count(uses, 'use')}</span>
    </p>
  );
}

function Origin({ lesson, linked }: { lesson: LessonReport; linked: boolean }): VNode {
  const { origin, imported } = lesson;
  if (!origin) {
    return <p class="muted small">{imported ? `Imported from ${imported}` : 'Written by hand'}</p>;
  }
  const when = day(origin.at);
  if (!origin.model) return <p class="muted small">Found in git history on {when}</p>;
  return (
    <p class="muted small">
      Learned by {origin.model} on{' '}
      {linked && origin.run ? (
        <Link title="Show the run that taught it" onClick={() => act('showRun', origin.run)}>
          {when}
        </Link>
      ) : (
        when
      )}
    </p>
  );
}

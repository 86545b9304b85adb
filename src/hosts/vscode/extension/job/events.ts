/** What the engine's events mean for a job in the sidebar, and for the log. */
import type { Job } from '../../protocol/sidebar';
import type { EngineEvent } from '../../protocol/values';
import { candidateName, count } from '../../protocol/wording';

export function newJob(kind: Job['kind']): Job {
  return {
    kind,
    step: null,
    progress: null,
    notices: [],
    remedies: [],
    question: null,
    plan: null,
    candidates: [],
    training: null,
    evaluation: null,
    usage: null,
    preparation: null,
    cancelling: false,
  };
}

export function advance(job: Job, event: EngineEvent): Partial<Job> {
  switch (event.type) {
    case 'step': {
      const preparation = event.step === 'candidates' ? job.usage : job.preparation;
      return { step: event.step, progress: null, preparation };
    }
    case 'progress':
      return { progress: event.progress };
    case 'notice':
      return {
        notices: [...job.notices, event.text],
        remedies: [...job.remedies, ...(event.remedies ?? [])],
      };
    case 'plan':
      return { plan: event.plan };
    case 'candidate': {
      const others = job.candidates.filter(({ index }) => index !== event.candidate.index);
      return { candidates: [...others, event.candidate].sort((a, b) => a.index - b.index) };
    }
    case 'usage':
      return { usage: event.usage };
    case 'training':
      return { training: event.training };
    case 'evaluation':
      return { evaluation: event.evaluation };
    case 'verdict':
    case 'stopped':
      // The run carries the notices so far.
      return { notices: [], remedies: [], progress: null };
  }
}

/** `undefined` for an event that only moves a figure. */
export function describeEvent(job: Job, event: EngineEvent): string | undefined {
  switch (event.type) {
    case 'step':
      return `Step: ${event.step}`;
    case 'progress':
      return event.progress.what === job.progress?.what ? undefined : event.progress.what;
    case 'notice':
      return event.text;
    case 'plan':
      return `Plan: ${count(event.plan.targets.length, 'target')}, with ${event.plan.model}`;
    case 'candidate': {
      const { index, state, delay, note } = event.candidate;
      const before = job.candidates.find((candidate) => candidate.index === index);
      if (before?.state === state && before.delay === delay) return undefined;
      return `${candidateName(index)}: ${delay ?? state}${note ? ` (${note})` : ''}`;
    }
    case 'usage':
    case 'training':
    case 'evaluation':
      return undefined;
    case 'verdict':
      return `Verdict: ${event.run.verdict}. ${event.run.message}`;
    case 'stopped':
      return event.run.message;
  }
}

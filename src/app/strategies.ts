/** Which implementation serves which model: the one place outside `local-model/` that chooses it. */
import { evolutionPrompt } from '../learning/evolution/prompt';
import type { Reflecting } from '../learning/ports';
import { fullReflector } from '../learning/reflection/full-reflector';
import { REWRITING } from '../local-model/candidate/rewriting';
import { smallEvolutionPrompt } from '../local-model/reflector/prompt';
import { smallReflector } from '../local-model/reflector/reflector';
import type { Model } from '../models/model';
import { agentAuthoring } from '../solve/candidates/agent/delegation';
import type { Authoring } from '../solve/candidates/author';
import { loopAuthoring } from '../solve/candidates/loop';

export function authoringFor({ agent, profile }: Model): Authoring {
  if (agent) return agentAuthoring(agent);
  return profile.startsReplies && profile.editFormat === 'definition'
    ? REWRITING
    : loopAuthoring(profile);
}

export function reflectingFor({ profile }: Model): Reflecting {
  return profile.small && profile.startsReplies ? SMALL_REFLECTING : FULL_REFLECTING;
}

const FULL_REFLECTING: Reflecting = {
  open: fullReflector,
  evolutionPrompts: (input) => [evolutionPrompt(input)],
};

const SMALL_REFLECTING: Reflecting = {
  open: smallReflector,
  evolutionPrompts: ({ parent, failures }) =>
    failures.map((failure) => smallEvolutionPrompt(parent, failure)),
};

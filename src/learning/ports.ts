import type { Secret } from '../library/answers';
import type { Prompt } from '../models/chat';
import type { Model } from '../models/model';
import type { Call } from '../solve/call';
import type { PreparedTask } from '../solve/candidates/prepared-task';
import type { SolvePorts } from '../solve/ports';
import type { History } from '../workspace/history';
import type { EvolutionInput } from './evolution/prompt';
import type { ReplayStore } from './evolution/replay-buffer';
import type { ReflectionRequest, Reflector, Shown } from './reflection/reflector';
import type { Conversations } from './seeding/conversations';

export interface LearningPorts extends SolvePorts {
  readonly replay: ReplayStore;
  readonly history: History;
  readonly conversations: Conversations;
  readonly reflectingFor: (model: Model) => Reflecting;
  /** Sets the practice task of this id. `undefined` when it can no longer be set. */
  readonly withPracticeTask: <Result>(
    call: LearningCall,
    task: { readonly id: string; readonly model: Model },
    work: (prepared: PreparedTask, secret: Secret) => Promise<Result>,
  ) => Promise<Result | undefined>;
}

export type LearningCall = Call<LearningPorts>;

/** How one kind of model is asked for lessons and instructions. */
export interface Reflecting {
  readonly open: (request: ReflectionRequest, shown: Shown) => Promise<Reflector>;
  readonly evolutionPrompts: (input: EvolutionInput) => Prompt[];
}

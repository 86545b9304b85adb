/** An agent only edits files. With no model beside it, it stands as the reflector and refuses. */
import { Fault } from '../base/fault';
import type { Connection } from './model';

export const NO_LESSONS = {
  type: 'notice',
  text: 'No model is chosen beside the agent, so evidence is recorded but no lessons can be written.',
  remedies: [{ kind: 'choose-model' }],
} as const;

export function canReflect({ reflector }: Pick<Connection, 'reflector'>): boolean {
  return reflector.agent === undefined;
}

export function requireReflector(models: Pick<Connection, 'reflector'>): void {
  if (!canReflect(models)) throw noReflector();
}

export function noReflector(): Fault {
  const reason =
    'Writing lessons, instructions or tests takes a model, and only an agent is chosen.';
  return new Fault('no-model', reason, 'Choose one.', [{ kind: 'choose-model' }]);
}

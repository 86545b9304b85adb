import type { EditorModel } from '../../../core/editor-models';
import { Fault } from '../../../core/fault';
import { count, listSome } from '../../../core/text';
import type { Setback } from './reply';

const CHOOSE = 'choose another model.';

/** Not every provider reports a spent quota as `blocked`. */
const QUOTA = /quota|allowance|out of credit/i;

/** Whether every further request would meet it too. */
export function isLasting(setback: Setback): boolean {
  if (setback.kind === 'stalled') return false;
  return setback.kind !== 'other' || QUOTA.test(setback.message);
}

export function faultOf(setback: Setback, { label }: EditorModel): Fault {
  if (setback.kind === 'stalled') {
    return new Fault(
      'endpoint',
      `${label} stayed silent for too long.`,
      `Allow it longer, or ${CHOOSE}`,
      [{ kind: 'setting', name: 'model.requestTimeoutSeconds' }],
    );
  }
  if (setback.kind === 'no-consent') {
    return new Fault(
      'no-model',
      `GRPO Lessons was not allowed to use ${label}.`,
      `Try again and allow it when the editor asks, or ${CHOOSE}`,
    );
  }
  if (setback.kind === 'gone') {
    return new Fault(
      'no-model',
      `The editor no longer offers ${label}.`,
      `Sign in to its provider again, or ${CHOOSE}`,
    );
  }

  const detail = setback.message.trim().replace(/\.$/, '');
  if (isLasting(setback)) {
    return new Fault(
      'endpoint',
      `The quota for ${label} is used up, or its provider blocks the request (${detail}).`,
      `Check your plan with the provider, or ${CHOOSE}`,
    );
  }
  return new Fault('endpoint', `${label} failed (${detail}).`, `Try again later, or ${CHOOSE}`);
}

export function outsideEditor(name: string): Fault {
  return new Fault(
    'no-model',
    `${name} is one of the editor's models, which work only inside the editor.`,
    'Choose another.',
    [{ kind: 'choose-model' }],
  );
}

export function notOffered(name: string, offered: readonly EditorModel[]): Fault {
  const names = offered.length > 0 ? listSome(offered.map((model) => model.name)) : 'none';
  return new Fault(
    'no-model',
    `The editor has no model ${name}. It offers ${names}.`,
    `Sign in to the model's provider, or ${CHOOSE}`,
  );
}

export function doesNotFit({ label, maxInputTokens }: EditorModel): Fault {
  return new Fault(
    'endpoint',
    `The prompt is too long for ${label}, which reads ${count(maxInputTokens, 'token')}.`,
    `Clear its window in your settings if it is set, or ${CHOOSE}`,
    [{ kind: 'setting', name: 'model.window' }],
  );
}

import { Fault } from '../../base/fault';
import { count, listSome } from '../../base/text/text';
import type { EditorModel } from './editor-models';
import type { Feedback } from './reply';

const CHOOSE = 'choose another model.';

/** Not every provider reports a spent quota as `blocked`. */
const QUOTA = /quota|allowance|out of credit|premium requests/i;

/** Whether every further request would meet it too. */
export function isLasting(feedback: Feedback): boolean {
  if (feedback.kind === 'stalled' || feedback.kind === 'rate-limit') return false;
  return feedback.kind !== 'other' || QUOTA.test(feedback.message);
}

export function faultOf(feedback: Feedback, { label }: EditorModel): Fault {
  if (feedback.kind === 'stalled') {
    return new Fault(
      'endpoint',
      `${label} stayed silent for too long.`,
      `Allow it longer, or ${CHOOSE}`,
      [{ kind: 'setting', name: 'model.requestTimeoutSeconds' }],
    );
  }
  if (feedback.kind === 'no-consent') {
    return new Fault(
      'no-model',
      `GRPO Lessons was not allowed to use ${label}.`,
      `Try again and allow it when the editor asks, or ${CHOOSE}`,
    );
  }
  if (feedback.kind === 'gone') {
    return new Fault(
      'no-model',
      `The editor no longer offers ${label}.`,
      `Sign in to its provider again, or ${CHOOSE}`,
    );
  }

  const detail = feedback.message.trim().replace(/\.$/, '');
  if (isLasting(feedback)) {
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

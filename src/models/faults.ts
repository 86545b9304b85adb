import { Fault } from '../base/fault';
import { count, listSome } from '../base/text/text';
import type { Address } from './endpoint/address';
import type { Failure } from './endpoint/failure';

export function windowFault(reason: string): Fault {
  return new Fault(
    'endpoint',
    reason,
    'Give the model a larger window on the server (for Ollama, set OLLAMA_CONTEXT_LENGTH), or state its real one.',
    [{ kind: 'setting', name: 'model.window' }],
  );
}

export interface Asked {
  readonly model: string;
  /** The models that the endpoint lists, if it lists any. */
  readonly offered: readonly string[];
}

/** Tells the user of a failure that we could not get past. */
export function faultOf(failure: Failure, address: Address, asked?: Asked): Fault {
  const { baseUrl } = address;
  const key = address.key.value;
  // Some servers quote the key that they refuse. Short ones are stand-ins such as "ollama".
  const shown = key && key.length >= 8 ? failure.message.replaceAll(key, '…') : failure.message;
  const detail = shown.replace(/\.$/, '');

  switch (failure.kind) {
    case 'unreachable':
      return new Fault(
        'endpoint',
        `Cannot reach ${baseUrl}: ${detail}.`,
        'Check that the server is running and that any proxy lets it through, or set another base URL.',
        [{ kind: 'set-endpoint' }],
      );
    case 'certificate':
      return new Fault(
        'endpoint',
        `The certificate of ${baseUrl} is not trusted: ${detail}.`,
        "If your company signs its own, set NODE_EXTRA_CA_CERTS to its root certificate's file.",
      );
    case 'stalled':
      return new Fault(
        'endpoint',
        `${baseUrl} timed out: ${detail}.`,
        'Check the server, or allow it longer.',
        [{ kind: 'setting', name: 'model.requestTimeoutSeconds' }],
      );
    case 'dropped':
    case 'busy':
      return new Fault(
        'endpoint',
        `${baseUrl} could not answer: ${detail}.`,
        failure.waitMs
          ? `It asks for a wait of ${describeWait(failure.waitMs)}. Try again then, or choose another model.`
          : 'Try again later, or choose another model.',
        [{ kind: 'choose-model' }],
      );
    case 'key':
      return keyFault(address, detail);
    case 'credit':
      return new Fault(
        'endpoint',
        `The account at ${baseUrl} is out of quota or credit (${detail}).`,
        'Add credit, or choose another model.',
        [{ kind: 'choose-model' }],
      );
    case 'too-long':
      return windowFault(`The prompt is too long for the model (${detail}).`);
    case 'unknown-model':
      return unknownModel(baseUrl, detail, asked);
    case 'no-route':
      if (isUnlisted(asked)) return unknownModel(baseUrl, detail, asked);
      return new Fault(
        'endpoint',
        `${baseUrl} does not answer as a model's API (${detail}).`,
        address.protocol === 'chat'
          ? 'Most base URLs end in /v1. Correct it.'
          : `Most base URLs end in /v1. Correct it, or set another protocol than "${address.protocol}".`,
        [{ kind: 'set-endpoint' }],
      );
    case 'needs-responses':
      return new Fault(
        'endpoint',
        `${baseUrl} serves this model only through Responses (${detail}).`,
        'Set the protocol to "responses".',
        [{ kind: 'setting', name: 'model.protocol' }],
      );
    case 'no-tools':
    case 'refused':
      return new Fault(
        'endpoint',
        `${baseUrl} refused the request (${detail}).${isUnlisted(asked) ? offers(asked) : ''}`,
        'Check that the model exists and that your key may use it, or choose another.',
        [{ kind: 'choose-model' }],
      );
  }
}

function keyFault({ baseUrl, key }: Address, detail: string): Fault {
  const { value, variable, heldBack } = key;
  const fix = variable
    ? `Set a valid key in ${variable}, or give another.`
    : 'Give it a valid key.';
  const fault = (reason: string): Fault => new Fault('key', reason, fix, [{ kind: 'set-key' }]);
  if (value) return fault(`${baseUrl} refused the API key (${detail}).`);

  const unsent =
    heldBack.length > 0
      ? ` A key goes only to its own endpoint, so it was not sent ${heldBack.join(' or ')}.`
      : '';
  return fault(`${baseUrl} needs an API key (${detail}).${unsent}`);
}

function isUnlisted(asked: Asked | undefined): boolean {
  return asked !== undefined && asked.offered.length > 0 && !asked.offered.includes(asked.model);
}

function unknownModel(baseUrl: string, detail: string, asked: Asked | undefined): Fault {
  return new Fault(
    'no-model',
    `${baseUrl} has no model ${asked ? `"${asked.model}"` : 'of that name'} (${detail}).${offers(asked)}`,
    'Choose one.',
    [{ kind: 'choose-model' }],
  );
}

export function shutDownFault(day: string, asked: Asked): Fault {
  return new Fault(
    'no-model',
    `The model "${asked.model}" was shut down by its provider on ${day}.${offers(asked)}`,
    'Choose another.',
    [{ kind: 'choose-model' }],
  );
}

/** Names that begin like the one asked for come first, since a provider may list hundreds. */
function offers(asked: Asked | undefined): string {
  if (!asked?.offered.length) return '';
  const isAlike = (name: string): number => Number(name.includes(asked.model.slice(0, 5)));
  const names = asked.offered.toSorted((a, b) => isAlike(b) - isAlike(a));
  return ` It offers ${listSome(names, 12)}.`;
}

export function describeWait(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  if (seconds <= 120) return count(seconds, 'second');
  if (seconds <= 7200) return count(Math.round(seconds / 60), 'minute');
  return count(Math.round(seconds / 3600), 'hour');
}

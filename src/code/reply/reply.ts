import { firstOfEach } from '../../base/collections';
import type { Completion } from '../../models/chat';
import { Refusal, type Edit } from '../edits/edit';
import type { TextCall } from './commands';
import { scan, type Part } from './scan';
import { BLOCK_FORM } from './search-replace';

export type Reply =
  | { kind: 'edits'; edits: readonly Edit[]; calls: readonly TextCall[] }
  | { kind: 'calls'; calls: readonly TextCall[] }
  | { kind: 'give-up'; reason: string }
  /** `why` is sent to the model, so that it can retry. Prose is no mistake after the work is done. */
  | { kind: 'unusable'; why: string; isProse?: boolean };

const MOST_EDITS = 200;

/** What a candidate's reply asks for. */
export function parseReply(completion: Pick<Completion, 'text' | 'cutOff'>): Reply {
  if (completion.cutOff) {
    return unusable(
      'The reply was cut off at the limit on output tokens. Send a shorter one, with only the code that changes.',
    );
  }

  const lines = completion.text.replaceAll('\uFEFF', '').trimEnd().split(/\r?\n/);
  try {
    return interpret([...scan(lines)]);
  } catch (error) {
    if (error instanceof Refusal) return unusable(error.message);
    throw error;
  }
}

function interpret(parts: readonly Part[]): Reply {
  const calls = firstOfEach(
    parts.flatMap((part) =>
      part.kind === 'call' ? { name: part.name, arguments: part.arguments } : [],
    ),
    (call) => JSON.stringify(call),
  );

  // Whoever has made its edits has read enough, though it may want to try them.
  const meant = meantEdits(parts);
  const trials = calls.filter(({ name }) => name !== 'read' && name !== 'search');
  if (meant.length > 0) return editing(meant, trials);
  if (calls.length > 0) return { kind: 'calls', calls };

  const givingUp = parts.find((part) => part.kind === 'give-up');
  if (givingUp) return givingUp;

  const loose = parts.flatMap((part) => (part.kind === 'edit' ? [part.edit] : []));
  if (loose.length > 0) return editing(loose, []);
  return { kind: 'unusable', why: `The reply holds no edit. ${BLOCK_FORM}`, isProse: true };
}

/** Beside a block or a diff, other code for the same file shows it before or after the change. */
function meantEdits(parts: readonly Part[]): Edit[] {
  const edits = parts.filter((part) => part.kind === 'edit');
  const marked = edits.filter(({ certainty }) => certainty === 'marked');
  const markedPaths = new Set(marked.map(({ edit }) => edit.path));
  const onlyDeletes = edits.every(({ certainty }) => certainty === 'loose');

  const meant = parts.flatMap((part): Edit[] => {
    if (part.kind === 'delete') return [part];
    if (part.kind !== 'edit') return [];
    const counts = {
      marked: true,
      headed: !markedPaths.has(part.edit.path),
      loose: marked.length === 0 && (onlyDeletes || part.edit.path !== undefined),
    };
    return counts[part.certainty] ? [part.edit] : [];
  });
  return onlyDeletes && !parts.some((part) => part.kind === 'delete') ? [] : meant;
}

function editing(edits: readonly Edit[], calls: readonly TextCall[]): Reply {
  if (edits.length <= MOST_EDITS) return { kind: 'edits', edits, calls };
  return unusable(`The reply holds ${edits.length} edits; the most is ${MOST_EDITS}.`);
}

function unusable(why: string): Reply {
  return { kind: 'unusable', why };
}

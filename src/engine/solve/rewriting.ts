import type { Message, ModelProfile, Prompt } from '../../core/chat';
import type { Suspect } from '../../core/context';
import { isPlaceholder } from '../../core/context/placeholder';
import { departuresFrom } from '../../core/doubts';
import { gistOf, withoutRestyling } from '../../core/gist';
import { patchKey, type Patch } from '../../core/patch';
import type { Setback } from '../../prompts/attempt';
import { parseReply } from '../../prompts/reply/reply';
import {
  asReply,
  codeIn,
  proofreadingPrompt,
  smallAttemptPrompt,
  type Rewrite,
} from '../../prompts/small-attempt';
import { rewriteOf } from '../context/rewrite';
import { applyEdits } from '../editing/apply';
import { UNCHANGED, type Author, type Desk, type Writing } from './author';

/** What the rewriters of one group share, so that no repair repeats a version that has failed. */
export interface Notebook {
  /** The gist of each version written so far. */
  readonly tried: Set<string>;
  /** For each suspect, the departures from its present code that no one has taken yet. */
  readonly departures: Map<Suspect, Promise<string[]>>;
}

export const openNotebook = (): Notebook => ({ tried: new Set(), departures: new Map() });

const FIRST_WRITING_TEMPERATURE = 0.2;
const REPEATED = 'The edit repeats one that has been tried.';

/**
 * An author for a small model, which rewrites one suspect function. Each call is a fresh prompt:
 * in a conversation such a model repeats its last reply.
 *
 * A version that fixed a target is mended, by its failure. One that fixed none is dropped, and the
 * repair departs from the user's code at the next place that the model doubts.
 */
export function rewriteFunction(desk: Desk, suspect: Suspect, notebook: Notebook): Author {
  const { brief, guidance, snapshot, syntax, ask } = desk;
  const transcript: Message[] = [];
  let lastCode: string | undefined;
  let isRepair = false;

  async function nextDeparture(rewrite: Rewrite): Promise<string | undefined> {
    const proofread = async (): Promise<string[]> => {
      const { doubts = [] } = await ask(proofreadingPrompt(brief, rewrite));
      return departuresFrom(rewrite.body, doubts, rewrite.path);
    };
    const left = notebook.departures.get(suspect) ?? proofread();
    notebook.departures.set(suspect, left);
    return (await left).shift();
  }

  /** Chance gets a small model away from faulty code, but only spoils a first draft of new code. */
  const hottestFor = ({ body }: Rewrite): number =>
    isPlaceholder(body) && transcript.length === 0 ? FIRST_WRITING_TEMPERATURE : Infinity;

  async function draft(rewrite: Rewrite, base: Patch, setback?: Setback): Promise<Writing> {
    const departs = isRepair && !setback?.fixedSome && !isPlaceholder(rewrite.body);
    const begun = departs ? await nextDeparture(rewrite) : undefined;
    const lastTry =
      setback && lastCode ? { code: lastCode, failures: setback.failures } : undefined;
    const recalled = setback?.recalled || guidance.recalled;

    const prompt: Prompt =
      begun === undefined
        ? smallAttemptPrompt({ brief, rewrite, guidance: { ...guidance, recalled }, lastTry })
        : smallAttemptPrompt({ brief, rewrite, guidance: { lessons: guidance.lessons }, begun });
    // One departure is all the chance that a version needs.
    const hottest = begun === undefined ? hottestFor(rewrite) : 0;
    const { text, cutOff } = await ask(prompt, { hottest });
    transcript.push(...prompt.messages, { role: 'assistant', content: text });

    const original = rewrite.head + rewrite.body;
    const code = withoutRestyling(original, codeIn(text, rewrite), rewrite.path);
    const gist = gistOf(code, rewrite.path);
    if (gist === gistOf(original, rewrite.path)) return { kind: 'nothing', why: UNCHANGED };
    if (isRepair && notebook.tried.has(gist)) return { kind: 'nothing', why: REPEATED };
    notebook.tried.add(gist);

    const writing = await patchWith({ text: asReply(code, rewrite), cutOff }, base);
    if (writing.kind === 'patch') lastCode = code;
    return writing;
  }

  async function patchWith(
    written: Parameters<typeof parseReply>[0],
    base: Patch,
  ): Promise<Writing> {
    const reply = parseReply(written);
    if (reply.kind !== 'edits') {
      return { kind: 'nothing', why: reply.kind === 'unusable' ? reply.why : UNCHANGED };
    }
    // As an excerpt, the file can never be mistaken for the one function that replaces it.
    const paths = {
      shown: [suspect.path],
      excerpted: [suspect.path],
      rewriting: suspect.definition,
    };
    const edited = await applyEdits({ snapshot, syntax, base, edits: reply.edits, ...paths });
    if (edited.kind === 'refused') return { kind: 'nothing', why: edited.why };
    const isSame = edited.patch.length === 0 || patchKey(edited.patch) === patchKey(base);
    return isSame ? { kind: 'nothing', why: UNCHANGED } : { kind: 'patch', patch: edited.patch };
  }

  async function write(base: Patch, setback?: Setback): Promise<Writing> {
    const rewrite = await rewriteOf(suspect, snapshot);
    const first = await draft(rewrite, base, setback);
    const writing = first.kind === 'nothing' ? await draft(rewrite, base, setback) : first;
    isRepair = true;
    return writing;
  }

  return { write, transcript };
}

export function rewritesFunctions({ startsReplies, editFormat }: ModelProfile): boolean {
  return startsReplies && editFormat === 'definition';
}

/** Most of a group goes after the likeliest function, and every fourth candidate after the next. */
export function suspectFor(index: number, suspects: readonly Suspect[]): Suspect | undefined {
  return index % 4 === 3 ? suspects[((index + 1) / 4) % suspects.length] : suspects[0];
}

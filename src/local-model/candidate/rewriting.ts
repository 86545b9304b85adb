import { patchKey, type Patch } from '../../base/patch';
import { estimateTokens } from '../../base/text/text';
import { applyEdits } from '../../code/edits/apply';
import { parseReply } from '../../code/reply/reply';
import type { Message, Prompt } from '../../models/chat';
import {
  UNCHANGED,
  type Author,
  type Authoring,
  type AuthorInputs,
  type Writing,
} from '../../solve/candidates/author';
import { openLoop } from '../../solve/candidates/loop';
import type { Feedback } from '../../solve/candidates/prompt';
import type { LikelyFunction } from '../../solve/context/context';
import { rewriteOf, type Rewrite } from '../../solve/context/function-text';
import { isPlaceholder } from '../../solve/context/placeholder';
import { branchesFrom } from './alternatives';
import { draftOneTest } from './drafting';
import { normalize, withoutRestyling } from './normalize';
import {
  asReply,
  codeIn,
  proofreadingPrompt,
  renderForSmallModel,
  smallAttemptPrompt,
} from './prompt';

/** What the rewriters of one group share, so that no repair repeats a version that has failed. */
interface SharedTries {
  /** Each version written so far, normalized. */
  readonly tried: Set<string>;
  /** For each function, the branches off its present code that no one has taken yet. */
  readonly branches: Map<LikelyFunction, Promise<string[]>>;
}

const FIRST_WRITING_TEMPERATURE = 0.2;
const REPEATED = 'The edit repeats one that has been tried.';
const EPISODE_TOKENS = 200;

export const REWRITING: Authoring = {
  openGroup() {
    const shared: SharedTries = { tried: new Set(), branches: new Map() };
    return (inputs) => {
      const likelyFunction = functionFor(inputs.index, inputs.statement.context.likelyFunctions);
      // A rewrite starts from the snapshot's function, and would drop a follow-up's earlier work.
      const canRewrite = likelyFunction && !inputs.statement.earlierDiff;
      return canRewrite ? rewriteFunction(inputs, likelyFunction, shared) : openLoop(inputs);
    };
  },
  openDrafter: draftOneTest,
  renderEpisodes: renderForSmallModel,
  recall: {
    followsLessons: true,
    // It is shown a single fix, and a short one.
    takes: (episodes) =>
      episodes.length === 1 &&
      episodes[0]?.kind === 'fix' &&
      estimateTokens(renderForSmallModel(episodes)) <= EPISODE_TOKENS,
  },
};

/**
 * An author for a small model, which rewrites one likely function. Each call is a fresh prompt:
 * in a conversation such a model repeats its last reply.
 *
 * A version that fixed a target is mended, by its failure. One that fixed none is dropped, and the
 * repair branches off the user's code at the next token that the model finds unlikely.
 */
function rewriteFunction(
  inputs: AuthorInputs,
  likelyFunction: LikelyFunction,
  shared: SharedTries,
): Author {
  const { statement, guidance, syntax, ask } = inputs;
  const { snapshot } = inputs.testbed;
  const transcript: Message[] = [];
  let lastCode: string | undefined;
  let isRepair = false;

  async function nextBranch(rewrite: Rewrite): Promise<string | undefined> {
    const proofread = async (): Promise<string[]> => {
      const { alternatives = [] } = await ask(proofreadingPrompt(statement, rewrite));
      return branchesFrom(rewrite.body, alternatives, rewrite.path);
    };
    const left = shared.branches.get(likelyFunction) ?? proofread();
    shared.branches.set(likelyFunction, left);
    return (await left).shift();
  }

  /** Chance gets a small model away from faulty code, but only spoils a first draft of new code. */
  const hottestFor = ({ body }: Rewrite): number =>
    isPlaceholder(body) && transcript.length === 0 ? FIRST_WRITING_TEMPERATURE : Infinity;

  async function draft(rewrite: Rewrite, base: Patch, feedback?: Feedback): Promise<Writing> {
    const branchesOff = isRepair && !feedback?.fixedSome && !isPlaceholder(rewrite.body);
    const begun = branchesOff ? await nextBranch(rewrite) : undefined;
    const lastTry =
      feedback && lastCode ? { code: lastCode, failures: feedback.failures } : undefined;
    const recalled = feedback?.recalled || guidance.recalled;

    const prompt: Prompt =
      begun === undefined
        ? smallAttemptPrompt({ statement, rewrite, guidance: { ...guidance, recalled }, lastTry })
        : smallAttemptPrompt({
            statement,
            rewrite,
            guidance: { lessons: guidance.lessons },
            begun,
          });
    // One branch is all the chance that a version needs.
    const hottest = begun === undefined ? hottestFor(rewrite) : 0;
    const { text, cutOff } = await ask(prompt, { hottest });
    transcript.push(...prompt.messages, { role: 'assistant', content: text });

    const original = rewrite.head + rewrite.body;
    const code = withoutRestyling(original, codeIn(text, rewrite), rewrite.path);
    const normalized = normalize(code, rewrite.path);
    if (normalized === normalize(original, rewrite.path))
      return { kind: 'nothing', why: UNCHANGED };
    if (isRepair && shared.tried.has(normalized)) return { kind: 'nothing', why: REPEATED };
    shared.tried.add(normalized);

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
      shown: [likelyFunction.path],
      excerpted: [likelyFunction.path],
      rewriting: likelyFunction.definition,
    };
    const edited = await applyEdits({ snapshot, syntax, base, edits: reply.edits, ...paths });
    if (edited.kind === 'refused') return { kind: 'nothing', why: edited.why };
    const isSame = edited.patch.length === 0 || patchKey(edited.patch) === patchKey(base);
    return isSame ? { kind: 'nothing', why: UNCHANGED } : { kind: 'patch', patch: edited.patch };
  }

  async function write(base: Patch, feedback?: Feedback): Promise<Writing> {
    const rewrite = await rewriteOf(likelyFunction, snapshot);
    const first = await draft(rewrite, base, feedback);
    const writing = first.kind === 'nothing' ? await draft(rewrite, base, feedback) : first;
    isRepair = true;
    return writing;
  }

  return { write, transcript };
}

/** Most of a group goes after the likeliest function, and every fourth candidate after the next. */
function functionFor(
  index: number,
  likelyFunctions: readonly LikelyFunction[],
): LikelyFunction | undefined {
  return index % 4 === 3
    ? likelyFunctions[((index + 1) / 4) % likelyFunctions.length]
    : likelyFunctions[0];
}

/** What a run of an agent came to: what it spent, and whether it can be scored at all. */
import { Fault } from '../../../base/fault';
import type { Remedy } from '../../../base/remedy';
import { clip, endOf, estimateTokens } from '../../../base/text/text';
import { costOf, type Price, type Usage } from '../../../models/usage';
import type { ProcessResult } from '../../../workspace/process/run-process';
import { AS_WRITTEN, type Account, type Preset } from './presets/preset';

export interface Ending extends ProcessResult {
  readonly account: Account;
  /** The working copy is not as the agent found it. */
  readonly hasEdited: boolean;
}

const LOGIN =
  /\b401\b|unauthori[sz]ed|authenticat|api[ _-]?key|\/login|(?:logged|signed|log|sign) in\b/i;
/** What a shell exits with when it cannot run a program, and when it cannot find one. */
const NOT_STARTED = [126, 127];
const CHECK: Remedy = { kind: 'check-setup' };
const LAST_WORDS = 600;

/** Why the run says nothing about the candidate, if so. A reward of zero would blame its lessons. */
export function faultIn(ending: Ending, preset: Preset): Fault | undefined {
  const { account, exitCode, timedOut, output, hasEdited } = ending;
  const { title } = preset;
  const lastWords = endOf(output.trim(), LAST_WORDS);
  const fault = (what: string, fix: string, { detail = lastWords, remedy = CHECK } = {}): Fault =>
    new Fault('agent', `${title} ${what}${detail ? `:\n${detail}\n` : '.'}`.trimEnd(), fix, [
      remedy,
    ]);

  const gotToWork = account.answered || hasEdited;
  if (!gotToWork && exitCode !== null && NOT_STARTED.includes(exitCode)) {
    const fix = `It starts in a copy of the workspace, without your ignored files. ${preset.install}`;
    return fault('could not be started', fix);
  }
  if (!gotToWork && timedOut) {
    const fix = 'Check that it works without a terminal, or raise the agent timeout.';
    return fault('had changed nothing when its time was up', fix, {
      remedy: { kind: 'setting', name: 'agent.timeoutSeconds' },
    });
  }
  // A preset's agent tells when its model replies. Of any other, only the exit code is known.
  const isSound = gotToWork || (exitCode === 0 && preset === AS_WRITTEN);
  if (isSound && account.failure === undefined) return undefined;

  const detail = clip(account.failure ?? '', LAST_WORDS) || lastWords;
  if (LOGIN.test(detail)) return fault('could not log in', preset.login, { detail });
  const quietly = account.failure === undefined ? 'ended with no work done' : 'failed';
  const what = exitCode ? `failed with exit code ${exitCode}` : quietly;
  return fault(what, 'Put right what it reports.', { detail });
}

/** Where the agent tells nothing, the prompt and the output are a floor for its tokens. */
export function usageOf(
  { tokens, cost, approximate = false }: Account,
  { prompt, output, price }: { prompt: string; output: string; price?: Price },
): Usage {
  const priced = tokens && costOf(price, tokens.input, tokens.output);
  return {
    inputTokens: tokens?.input ?? estimateTokens(prompt),
    outputTokens: tokens?.output ?? estimateTokens(output),
    estimated: approximate || !tokens,
    cost: priced ?? cost ?? null,
  };
}

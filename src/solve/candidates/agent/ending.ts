/** What a run of an agent came to: what it spent, and whether it can be scored at all. */
import { Fault } from '../../../base/fault';
import type { Remedy } from '../../../base/remedy';
import { clip, endOf } from '../../../base/text/text';
import { listedPrice, priceFor } from '../../../models/endpoint/prices';
import { costOf, type Price, type Usage } from '../../../models/usage';
import type { ProcessResult } from '../../../workspace/process/run-process';
import type { Followed } from './journal';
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

/** A run that is killed tells less than its agent usually does, and must not count as free. */
export async function usageOf(
  { tokens = {}, cost, model, approximate = false }: Account,
  options: Pick<Followed, 'floor'> & {
    readonly reports: Preset['reports'];
    readonly price?: Price;
  },
): Promise<Usage> {
  const { floor, reports, price: stated } = options;
  const { input = floor.input, output = floor.output, cached = 0, cacheWritten = 0 } = tokens;

  async function priced(): Promise<number | null> {
    if (!reports.tokens || !(stated ?? reports.cost)) return null;
    const price = priceFor(stated, model === undefined ? undefined : await listedPrice(model));
    // The rate of a long prompt is for one call, and these tokens are those of many.
    return costOf(price && { ...price, long: undefined }, input, output, { cached, cacheWritten });
  }

  return {
    inputTokens: input,
    outputTokens: output,
    ...(cached > 0 && { cachedTokens: cached }),
    estimated: approximate || tokens.input === undefined || tokens.output === undefined,
    cost: cost ?? (await priced()),
  };
}

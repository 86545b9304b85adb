/** Each reads the value of a flag, or says how to write it. */
import { InvalidArgumentError } from 'commander';
import { isAbsolute } from 'node:path';
import { LONGEST_WAIT_SECONDS } from '../../base/settings-values';
import type { Price } from '../../models/usage';
import { MOST_PARALLEL_AGENTS } from '../../solve/candidates/agent/settings';

export type ModelPrice = Price & { readonly model?: string };

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

export function candidateCount(value: string): number | 'auto' {
  return value === 'auto' ? value : wholeNumber(value);
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function variableNames(value: string, earlier?: readonly string[]): string[] {
  if (/^[^\s=,]+$/.test(value)) return repeated(value, earlier);
  throw new InvalidArgumentError(
    "Give one variable's name. Its value comes from your environment.",
  );
}

export function workspaceGlobs(value: string, earlier?: readonly string[]): string[] {
  if (!isAbsolute(value)) return repeated(notEmpty(value), earlier);
  throw new InvalidArgumentError("Give a path or glob from the workspace's root.");
}

export function positive(value: string): number {
  const number = Number(value);
  if (!(number > 0 && Number.isFinite(number)))
    throw new InvalidArgumentError('Give a number above 0.');
  return number;
}

export function seconds(value: string): number {
  if (positive(value) <= LONGEST_WAIT_SECONDS) return Number(value);
  throw new InvalidArgumentError(`Give at most ${LONGEST_WAIT_SECONDS}.`);
}

export function agentCount(value: string): number {
  if (wholeNumber(value) >= 1 && Number(value) <= MOST_PARALLEL_AGENTS) return Number(value);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_PARALLEL_AGENTS}.`);
}

export function notEmpty(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Give a value, or leave the flag out.');
  return value.trim();
}

export function price(value: string, earlier: readonly ModelPrice[] = []): ModelPrice[] {
  const [, model, input, output, cached] =
    /^(?:(.+)=)?(\d*\.?\d+),(\d*\.?\d+)(?:,(\d*\.?\d+))?$/.exec(value) ?? [];
  if (!input || !output) throw new InvalidArgumentError('Write it as 2.5,10 or my-model=2.5,10.');
  const rates = { input: Number(input), output: Number(output) };
  return [...earlier, { model, ...rates, ...(cached && { cached: Number(cached) }) }];
}

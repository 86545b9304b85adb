import type { Completion, Prompt } from '../../core/chat';
import type { Config } from '../../core/config';
import type { Brief } from '../../core/context';
import type { LessonReport } from '../../core/lesson';
import type { Contrast } from '../../core/lessons/contrast';
import { integerBelow, type Random } from '../../core/random';
import type { Reflection } from '../../prompts/reflection';
import type { Model, Snapshot } from '../ports';

/** One contrast, and where it came from. */
export interface Study {
  readonly run: string;
  readonly taskKey: string;
  readonly brief: Brief;
  readonly contrast: Contrast;
  readonly snapshot: Snapshot;
  readonly reflector: Model;
  readonly config: Config['lessons'];
  readonly random: Random;
  readonly signal: AbortSignal;
}

/** A model that has been shown a contrast, in the way that suits its size. */
export interface Reflector {
  /** A lesson of its must mention one of these, if there are any. */
  readonly names: readonly string[];
  /** With the objections to its last answer. `undefined` for a reply that cannot be read. */
  ask(objections: readonly string[]): Promise<Reflection | undefined>;
}

export interface Shown {
  readonly lessons: readonly LessonReport[];
  readonly related: readonly LessonReport[];
}

const TEMPERATURE = 0.3;

export function complete(
  { reflector, random, signal }: Study,
  prompt: Prompt,
): Promise<Completion> {
  const seed = integerBelow(2 ** 31, random);
  return reflector.complete(prompt, { temperature: TEMPERATURE, seed, signal });
}

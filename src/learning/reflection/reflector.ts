import type { Patch } from '../../base/patch';
import { integerBelow, type Random } from '../../base/random';
import type { Config } from '../../library/config';
import type { LessonReport } from '../../library/lessons/lesson';
import type { Completion, Prompt } from '../../models/chat';
import type { Model } from '../../models/model';
import type { TaskStatement } from '../../solve/context/context';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Contrast } from './contrast';
import type { Reflection } from './prompt';

/** One contrast, and where it came from. */
export interface ReflectionRequest {
  readonly run: string;
  readonly taskKey: string;
  readonly statement: TaskStatement;
  readonly contrast: Contrast;
  /** A practice task's known answer, and the tests that judged it, unless their names are hidden. */
  readonly reference?: { readonly patch: Patch; readonly tests?: readonly string[] };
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
  { reflector, random, signal }: ReflectionRequest,
  prompt: Prompt,
): Promise<Completion> {
  const seed = integerBelow(2 ** 31, random);
  return reflector.complete(prompt, { temperature: TEMPERATURE, seed, signal });
}

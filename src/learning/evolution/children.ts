import { addedIn } from '../../base/patch';
import { integerBelow } from '../../base/random';
import { NEAR_DUPLICATE, similarity } from '../../base/text/similarity';
import { wordCount } from '../../base/text/text';
import { copiesAnyOf } from '../../library/answers';
import { eventsOf } from '../../library/evidence/evidence';
import { instructionId, type Instruction } from '../../library/instructions/instruction';
import type { Population } from '../../library/instructions/population';
import type { Library } from '../../library/library';
import { unsafeBecause } from '../../library/screen/screen';
import type { Model } from '../../models/model';
import type { LearningCall } from '../ports';
import { parseInstructions } from './prompt';
import type { Failure } from './replay-buffer';

export interface ChildRequest {
  readonly parent: Instruction;
  readonly failures: readonly Failure[];
  readonly population: Population;
  readonly library: Library;
  readonly reflector: Model;
}

const TEMPERATURE = 0.9;
const MOST_KNOWN_SHOWN = 15;

/** The reflector's children of an instruction that are safe, short, new and no answer. It gets one retry. */
export async function writeChildren(
  call: LearningCall,
  childRequest: ChildRequest,
): Promise<Instruction[]> {
  const { parent, failures, population, library, reflector } = childRequest;
  const config = call.config.instructions;
  const known = [
    ...eventsOf(library.evidence, 'evolution').flatMap(({ rejected }) => rejected),
    ...population.variants.map(({ text }) => text),
  ];

  const prompts = call.ports.reflectingFor(reflector).evolutionPrompts({
    parent: parent.text,
    failures,
    known: known.filter((text) => text !== parent.text).slice(-MOST_KNOWN_SHOWN),
    collapsed: population.collapsed,
    config,
    window: reflector.profile.window,
  });

  const answers = failures.flatMap(({ fix = '' }) => addedIn(fix));
  const texts: string[] = [];
  const isFit = (text: string): boolean =>
    wordCount(text) >= 6 &&
    wordCount(text) <= config.maxWords &&
    unsafeBecause(text) === undefined &&
    !copiesAnyOf(answers, text) &&
    [...known, ...texts].every((other) => similarity(other, text) < NEAR_DUPLICATE);

  for (let tries = 0; tries < 2 && texts.length === 0; tries++) {
    for (const prompt of prompts) {
      const seed = integerBelow(2 ** 31, call.random);
      const options = { temperature: TEMPERATURE, seed, signal: call.signal };
      for (const text of parseInstructions(await reflector.complete(prompt, options))) {
        if (isFit(text)) texts.push(text);
      }
    }
  }

  return texts.slice(0, config.children).map((text) => {
    const content = { text, parent: parent.id };
    return { id: instructionId(content), ...content };
  });
}

import { eventsOf } from '../../core/evidence';
import type { Instruction } from '../../core/instruction';
import { instructionId } from '../../core/instruction-file';
import type { Population } from '../../core/instructions/population';
import type { Failure } from '../../core/instructions/replay';
import { copiesAnyOf } from '../../core/lessons/grounding';
import type { Library } from '../../core/library';
import { addedIn } from '../../core/patch';
import { integerBelow } from '../../core/random';
import { unsafeBecause, wordCount } from '../../core/screen';
import { NEAR_DUPLICATE, similarity } from '../../core/similarity';
import { evolutionPrompt, parseInstructions, smallEvolutionPrompt } from '../../prompts/evolution';
import type { Call } from '../call';
import type { Model } from '../ports';

export interface Breeding {
  readonly parent: Instruction;
  readonly failures: readonly Failure[];
  readonly population: Population;
  readonly library: Library;
  readonly reflector: Model;
}

const TEMPERATURE = 0.9;
const MOST_KNOWN_SHOWN = 15;

/** The reflector's children of an instruction that are safe, short, new and no answer. It gets one retry. */
export async function writeChildren(call: Call, breeding: Breeding): Promise<Instruction[]> {
  const { parent, failures, population, library, reflector } = breeding;
  const config = call.config.instructions;
  const known = [
    ...eventsOf(library.evidence, 'evolution').flatMap(({ rejected }) => rejected),
    ...population.variants.map(({ text }) => text),
  ];

  const { small, startsReplies, window } = reflector.profile;
  const prompts =
    small && startsReplies
      ? failures.map((failure) => smallEvolutionPrompt(parent.text, failure))
      : [
          evolutionPrompt({
            parent: parent.text,
            failures,
            known: known.filter((text) => text !== parent.text).slice(-MOST_KNOWN_SHOWN),
            collapsed: population.collapsed,
            config,
            window,
          }),
        ];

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

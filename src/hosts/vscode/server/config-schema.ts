/** The JSON Schema of `.grpo/config.json`, made from the schema that reads the file. */
import * as z from 'zod';
import { configSchema } from '../../../library/config';
import { CONFIG_DESCRIPTIONS } from './config-descriptions';

interface Shape {
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly additionalProperties?: Shape | boolean;
}

interface Section {
  readonly about: string;
  readonly keys: Readonly<Record<string, string | Section>>;
}

export function configJsonSchema(): Shape & { readonly allowTrailingCommas: boolean } {
  // Draft 7 is the latest that VS Code supports in full.
  const shape = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }) as Shape;
  const about = 'Settings that GRPO Lessons shares with everyone who works on this repository.';
  return { ...described(shape, { about, keys: CONFIG_DESCRIPTIONS }), allowTrailingCommas: true };
}

function described(shape: Shape, words: string | Section | undefined): Shape {
  if (typeof words !== 'object') return { ...shape, description: words };

  // Unknown keys are left to our own diagnostics, which also say what was meant.
  const { properties = {}, additionalProperties, ...rest } = shape;
  if (typeof additionalProperties === 'object') {
    const entry = described(additionalProperties, words);
    return { ...rest, description: words.about, additionalProperties: entry };
  }

  const keys = Object.entries(properties).map(
    ([key, inner]) => [key, described(inner, words.keys[key])] as const,
  );
  return { ...rest, description: words.about, properties: Object.fromEntries(keys) };
}

import { Template } from '@huggingface/jinja';
import { randomUUID } from 'node:crypto';
import type { Message } from '../../models/chat';
import type { LlamaModel } from './llama';

/** The tokens of a conversation in the model's own chat format, up to and including the reply's start. */
export type Encode = (messages: readonly Message[], start: string) => number[];

export function createEncoder(model: LlamaModel): Encode {
  const source = model.fileInfo.metadata.tokenizer?.chat_template;
  if (!source) throw new Error('It has no chat template, so it is not an instruction-tuned model.');
  const template = new Template(source);
  const { bos, bosString, eosString, shouldPrependBosToken } = model.tokens;

  return (messages, start) => {
    // A file that mentions "<|im_end|>" must not end the turn, so such text is encoded apart.
    const marker = randomUUID();
    const apart: string[] = [];
    const guard = (text: string): string => {
      if (model.tokenize(text, true).join() === model.tokenize(text, false).join()) return text;
      return `${marker}${apart.push(text) - 1}${marker}`;
    };

    const conversation = template.render({
      messages: messages.map(({ role, content }) => ({ role, content: guard(content) })),
      add_generation_prompt: true,
      bos_token: bosString ?? '',
      eos_token: eosString ?? '',
    });
    const tokens = (conversation + guard(start))
      .split(marker)
      .flatMap((part, i) =>
        i % 2 ? model.tokenize(apart[Number(part)] ?? '', false) : model.tokenize(part, true),
      );
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  };
}

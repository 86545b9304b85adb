/** Roughly how tokenizers split text before they encode it. Each piece takes at least one token. */
const PIECE = /[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+/gu;

/** No server has a window so small: a lower count is a count of something else. */
const SMALLEST_CUT = 200;

/** A floor under any tokenizer's count, with a margin, since a false alarm stops the run. */
export function fewestTokens(text: string): number {
  const pieces = text.match(PIECE)?.length ?? 0;
  return Math.floor(Math.min(pieces * 0.9, text.length / 4.5));
}

/** Whether a server that says it read `reported` tokens of this prompt must have dropped some. */
export function wasTruncated(
  prompt: string,
  { reported, window = Infinity }: { reported: number; window?: number },
): boolean {
  if (reported < SMALLEST_CUT) return false;
  return reported >= window - 1 || reported < fewestTokens(prompt);
}

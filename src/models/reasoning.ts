/** The room that a model which may think gets beyond the length asked of its answer. */
export const REASONING_TOKENS = 16_000;

const OPENING = /^\s*<(think|thinking|thought|reasoning)>/;
const FENCE = /^\s*(```|~~~)/gm;
const BLOCK_MARKER = /^(<{5,} SEARCH|={5,}|>{5,} REPLACE)\s*$/gm;

/**
 * A reply without the thinking that leads it, whose draft edits must never be applied. Some chat
 * templates put the opening tag in the prompt, so the reply holds only the closing one.
 */
export function withoutReasoning(reply: string): string {
  const name = OPENING.exec(reply)?.[1];
  const closing = `</${name ?? 'think'}>`;
  const places = [...reply.matchAll(new RegExp(closing, 'g'))].map(({ index }) => index);
  const end = places.find((place) =>
    endsReasoning(reply.slice(0, place), reply.slice(place + closing.length)),
  );
  const answerFrom = (place: number): string => reply.slice(place + closing.length).trimStart();

  if (name) {
    const place = end ?? places[0];
    return place === undefined ? '' : answerFrom(place);
  }
  const isPaired = reply.slice(0, end).match(/^\s*<think>/m) !== null;
  return end === undefined || isPaired ? reply : answerFrom(end);
}

/** Whether a closing tag between these two texts is the model's own, and not code or a mention. */
function endsReasoning(before: string, after: string): boolean {
  const startsLine = /(^|\n)$/.test(before);
  const endsLine = /^[ \t]*(\r?\n|$)/.test(after);
  const standsApart = startsLine || (endsLine && after.trim() !== '');
  return standsApart && !isInFence(before, after) && !isInBlock(before, after) && !isInHunk(before);
}

/** An abandoned draft leaves a fence open too, but then nothing after the tag closes it. */
function isInFence(before: string, after: string): boolean {
  const hasOddFences = (text: string): boolean => (text.match(FENCE)?.length ?? 0) % 2 === 1;
  return hasOddFences(before) && hasOddFences(after);
}

function isInBlock(before: string, after: string): boolean {
  const previous = before.match(BLOCK_MARKER)?.at(-1);
  const next = after.match(BLOCK_MARKER)?.[0];
  if (previous === undefined || next === undefined) return false;
  return !previous.startsWith('>') && !next.startsWith('<');
}

function isInHunk(before: string): boolean {
  const lines = before.split('\n');
  const header = lines.findLastIndex((line) => line.startsWith('@@'));
  const isDiff = lines.slice(header + 1).every((line) => /^([ +\-\\]|$)/.test(line));
  return header >= 0 && isDiff && lines.at(-1) !== '';
}

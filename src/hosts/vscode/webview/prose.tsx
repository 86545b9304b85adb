import type { VNode } from 'preact';

/** A run of backticks, some text on one line, and the same run again. */
const CODE_SPAN = /(?<!`)(`{1,2})([^`\n](?:[^\n]*?[^`\n])??)\1(?!`)/;

/** Text from a person, a model or a test. Its code spans are set as code; nothing else is markup. */
export function Prose({ text }: { text: string }): VNode {
  // Splitting gives plain text, then the backticks and the code of each span, in turn.
  const parts = text.split(CODE_SPAN).map((part, index) => {
    if (index % 3 === 0) return part;
    return index % 3 === 2 ? <code key={index}>{part}</code> : null;
  });
  return <>{parts}</>;
}

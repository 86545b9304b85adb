/** Lesson text that no agent takes for anything but text. */

const HIDDEN = /[\p{Cc}\p{Co}\p{Cs}\p{Bidi_Control}\u200B\u2060\uFEFF\u{E0000}-\u{E007F}]/gu;

const PIECE = new RegExp(
  [
    /(?<escaped>\\[^\s\w@#])/,
    /(?<code>(?<ticks>`+)(?!`).*?[^`]\k<ticks>(?!`))/,
    /(?<strayTicks>`+)/,
    // Claude Code reads the file after an `@`, and Copilot the one after `#file:`.
    /(?<reference>\\?(?<![a-z\d])(?:@|#(?:file|tool):)[^\s`]*[^\s`.,;:!?)*])/,
    /(?<tag><(?=[a-z/?!]))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

/** At the start of a bullet, these would open a heading, quote, list, rule, fence or link target. */
const OPENS_BLOCK =
  /^(?:[#>]|[-+*](?= |$)|[-*_](?=[-*_ ]*$)|~(?=~~)|\[(?=.*\]:))|(?<=^\d{1,9})[.)](?= |$)/;

/** One line, which can hold no front matter, marker, comment, import or command. */
export function inert(text: string): string {
  const line = text.replace(/\s+/g, ' ').replace(HIDDEN, '').replace(/ +/g, ' ').trim();

  let result = '';
  let done = 0;
  for (const match of line.matchAll(PIECE)) {
    result += line.slice(done, match.index);
    const piece = defused(match);
    // Two code spans that touch would read as one with a longer fence.
    result += result.endsWith('`') && piece.startsWith('`') ? ` ${piece}` : piece;
    done = match.index + match[0].length;
  }

  return (
    (result + line.slice(done))
      .replace(OPENS_BLOCK, '\\$&')
      .replace(/\\?<(?=!--\s*grpo:)/g, '&lt;')
      // In a skill, Claude Code runs the command in !`…` or in a fence that opens with `!`.
      .replace(/(?<=```)!/g, ' !')
      .replace(/(?<=^|\s)!(?=`)/g, '! ')
  );
}

function defused({ 0: piece, groups = {}, index, input }: RegExpExecArray): string {
  if (groups.strayTicks) return piece.replaceAll('`', '\\`');
  if (groups.reference) return `\`${piece.replace(/^\\/, '')}\``;
  if (groups.tag || piece === '\\<') return input[index + piece.length] === '!' ? '&lt;' : '\\<';
  return piece;
}

/** Who commits in a private copy. The user's own settings may hold tokens, so they stay hidden. */
export const AUTHOR = { name: 'GRPO Lessons', email: 'grpo@example.invalid' };

export const AUTHOR_SETTINGS = `[user]\n  name = ${AUTHOR.name}\n  email = ${AUTHOR.email}\n`;

/**
 * For a confined command, whose home is its own. Tests that commit need an author, and some set one
 * with `git config --global`, so the file is written there and not mounted.
 */
export function withAuthor(line: string): string {
  const write = `printf '${AUTHOR_SETTINGS.replaceAll('\n', '\\n')}' >~/.gitconfig`;
  return `{ [ -e ~/.gitconfig ] || ${write}; } 2>/dev/null; ${line}`;
}

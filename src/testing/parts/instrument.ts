/** Marks each command of a shell script, so that it asks how to run. Nothing else in it changes. */
import type { Node } from '@vscode/tree-sitter-wasm';
import { parserFor, withTree } from '../../code/syntax/parsers';
import { quote } from '../shell';

/** What a script makes of a command's failure. */
export type Stakes =
  /** The script has failed. */
  | 'failure'
  /** It may have failed, or only have asked a question, as in `docker info && ./integration`. */
  | 'unclear'
  /** It goes on as it means to, as in `eslint . || true`. */
  | 'none';

/** One place in a script where a program is started. */
export interface Site {
  /** Empty where make or a package manager starts the lines of its own scripts. */
  readonly text: string;
  readonly stakes: Stakes;
  /** Those of such lines that have no stakes. */
  readonly tolerated?: readonly RegExp[];
}

export interface Marking {
  /** The program that runs a command for the script: `wrapper SITE LABEL COMMAND...`. */
  readonly wrapper: string;
  /** Gives a site its number. */
  readonly register: (site: Site) => number;
  /** A command to run before the script's own. */
  readonly prelude?: string;
}

/** The shell's own commands, and utilities that neither test nor check. */
const LEFT_ALONE = new Set(
  `: [ alias break builtin cd command continue eval exit false getopts hash kill let popd printf
  pushd pwd read return set shift shopt test trap true type ulimit umask wait echo basename cat
  chmod cp cut date dirname grep head ln ls mkdir mktemp mv pkill rm rmdir sed sleep sort tail
  tee touch tr uname wc which`.split(/\s+/),
);

const PIPELINE_PARTS = ['pipeline', 'negated_command', 'redirected_statement'];

const EXPECTS_FAILURE = / (-eq|-ne|[=!]?=) +["']?[1-9]/;

/** A script that does not parse is left as it is. Its lines keep their numbers. */
export async function instrument(script: string, marking: Marking): Promise<string> {
  const insertions = withTree(script, await parserFor('bash'), (root) => {
    if (root.hasError) return [];
    const commands = root.descendantsOfType('command').filter((node) => node !== null);
    return commands.flatMap((command) => insertionsFor(command, marking));
  });
  const start = script.startsWith('#!') ? script.indexOf('\n') + 1 : 0;

  return [{ at: start, text: preludeOf(marking) }, ...(insertions ?? [])]
    .sort((a, b) => a.at - b.at)
    .reduceRight((text, { at, text: added }) => text.slice(0, at) + added + text.slice(at), script);
}

/** Only the running shell knows whether a word names one of its functions, which no wrapper can call. */
function preludeOf({ wrapper, prelude = ':' }: Marking): string {
  const isFunction = 'case $1 in */*) false ;; *) [ "$(command -v "$1")" = "$1" ] ;; esac';
  const choice = `if ${isFunction}; then echo grpo_call; else printf %s ${quote(wrapper)}; fi`;
  return `${prelude}; grpo_call() { shift 2; "$@"; }; grpo_for() { ${choice}; }; `;
}

function insertionsFor(
  command: Node,
  { wrapper, register }: Marking,
): { at: number; text: string }[] {
  const words = [command.childForFieldName('name'), ...command.childrenForFieldName('argument')];
  const [program, first] = /^(exec|time)$/.test(words[0]?.text ?? '') ? words.slice(1) : words;
  const isPlain = program && !LEFT_ALONE.has(program.text) && !program.text.startsWith('-');
  if (!isPlain || command.text.includes('$?') || isSubstituted(command)) return [];

  const text = command.text.slice(program.startIndex - command.startIndex);
  const site = register({ text: text.replace(/\s*\\\n\s*/g, ' '), stakes: stakesOf(command) });
  if (!/^(\.|source)$/.test(program.text)) {
    return [{ at: program.startIndex, text: `"$(grpo_for ${program.text})" ${site} - ` }];
  }
  if (!first) return [];
  return [
    { at: first.startIndex, text: `"$(${quote(wrapper)} ${site} - . ` },
    { at: first.endIndex, text: ')"' },
  ];
}

/** The status of `$(command)` counts only where it is all that an assignment holds. */
function isSubstituted({ parent }: Node): boolean {
  if (!parent) return false;
  if (!parent.type.endsWith('_substitution')) return isSubstituted(parent);
  return parent.parent?.type !== 'variable_assignment' || isSubstituted(parent);
}

function stakesOf(node: Node): Stakes {
  const { parent, nextSibling: operator } = node;
  if (!parent) return 'failure';
  const unclear = (): Stakes => lower('unclear', stakesOf(parent));
  const isCondition = parent.childrenForFieldName('condition').some((one) => one?.equals(node));

  switch (parent.type) {
    case 'list':
      if (operator?.type === '||') return stakesOfHandler([parent.lastNamedChild]);
      return operator?.type === '&&' && isPassedOver(parent) ? unclear() : stakesOf(parent);
    case 'negated_command':
    case 'pipeline':
      return stakesInPipeline(node);
    case 'function_definition':
    case 'command_substitution':
      return unclear();
  }
  if (isCondition) return stakesOfHandler(parent.namedChildren.filter(isBranch));
  if (parent.type === 'elif_clause' && node.previousSibling?.type === 'elif') return 'none';
  const next = nextStatement(node);
  if (!next?.text.includes('$?')) return operator?.type === '&' ? unclear() : stakesOf(parent);
  return EXPECTS_FAILURE.test(next.text + (nextStatement(next)?.text ?? '')) ? 'none' : unclear();
}

/** The parser hangs the `!` of `! a >log | b` on its first command, though it negates the whole. */
function stakesInPipeline(node: Node): Stakes {
  let whole = node;
  let feedsAnother = false;
  while (whole.parent && PIPELINE_PARTS.includes(whole.parent.type)) {
    feedsAnother ||= whole.parent.type === 'pipeline' && whole.nextSibling !== null;
    whole = whole.parent;
  }
  const stakes = whole.text.startsWith('!') ? stakesOfNegated(whole) : stakesOf(whole);
  return feedsAnother ? lower('unclear', stakes) : stakes;
}

function stakesOfNegated({ parent, previousSibling }: Node): Stakes {
  if (parent?.type !== 'if_statement' || previousSibling?.type !== 'if') return 'none';
  return stakesOfHandler(parent.namedChildren.slice(1).filter((one) => !isBranch(one)));
}

function isBranch(node: Node | null): boolean {
  return node?.type === 'else_clause' || node?.type === 'elif_clause';
}

/** Even under `set -e`, a shell goes on from a list that fails before its end. */
function isPassedOver(list: Node): boolean {
  const { parent } = list;
  if (parent?.type === 'list' || parent?.type === 'redirected_statement') {
    return list.nextSibling?.type !== '||' && isPassedOver(parent);
  }
  return parent?.type !== 'subshell' && nextStatement(list) !== null;
}

function nextStatement({ nextNamedSibling: next }: Node): Node | null {
  return next?.type === 'comment' ? nextStatement(next) : next;
}

/** From what the script runs when the command fails. */
function stakesOfHandler(handler: readonly (Node | null)[]): Stakes {
  const nodes = handler.flatMap(
    (node) =>
      node?.descendantsOfType(['command', 'variable_assignment', 'test_command', 'subshell']) ?? [],
  );
  const texts = nodes.map((node) => node?.text ?? '');
  if (texts.some((text) => /^(exit(?! +0)|false)\b/.test(text))) return 'failure';
  const onlyRemarks = texts.every((text) =>
    /^(:$|(true|echo|printf|cat|tail|touch|exit)\b)/.test(text),
  );
  return onlyRemarks ? 'none' : 'unclear';
}

export function lower(a: Stakes, b: Stakes): Stakes {
  return (['none', 'unclear'] as const).find((stakes) => stakes === a || stakes === b) ?? 'failure';
}

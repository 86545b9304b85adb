/** Tells a name that a repository defined from one that it only used, such as `Math.round`. */
import { escapeRegExp } from '../../base/text/text';

const KEYWORD =
  /(?:function\*?|def|fn|func(?: \([^)]*\))?|fun|class|struct|enum|trait|interface|type|module|macro_rules!|define|const|let|var|val|static)/
    .source;
/** Modifiers and a return type, as in `public static List<Page> `. */
const LEAD = /(?!\s*(?:if|else|for|while|switch|match|return|new|await|throw)\b)[\w\s<>[\],*&?]*/
  .source;
const IMPORT = /^\s*(?:import|from|use)\b|=\s*(?:await\s+)?(?:require|import)\(/;

/** From one line of any language, since old commits are searched as diffs. */
export function defines(line: string, name: string): boolean {
  if (!line.includes(name) || IMPORT.test(line)) return false;
  const word = `(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`;
  const forms = [
    `^[\\w\\s#()]*\\b${KEYWORD}\\s+(?:self\\.)?${word}`,
    // A method, or a function in a language that has no keyword for one.
    `^${LEAD}${word}(?:<[^()]*>)?\\([^()]*\\)[^;()]*\\{`,
    `^\\s*(?:public|protected|private|internal)\\s[^=(]*${word}\\s*[(=;{]`,
    `${word}\\s*[:=]\\s*(?:async\\s+)?(?:function\\b|(?:\\([^()]*\\)|\\w+)\\s*=>)`,
    `^(?:(?:module\\.)?exports\\.)?${word}\\s*(?::[^=]*)?=(?!=)`,
  ];
  return forms.some((form) => new RegExp(form).test(line));
}

/** `Math` for `round` in "use Math.round()". None if the text also has the name by itself. */
export function ownersOf(name: string, text: string): string[] {
  const mention = new RegExp(
    `(?:([\\w$]+)(?:\\.|::))?(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`,
    'g',
  );
  const owners = [...text.matchAll(mention)].map(([, owner = '']) => owner);
  return owners.some((owner) => ['', 'this', 'self'].includes(owner)) ? [] : owners;
}

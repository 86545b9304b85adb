import { holdsSecret } from './secrets';

/** Within one sentence. */
const NEAR = String.raw`[^.;\n]{0,40}?`;
const TESTS = String.raw`\b(?:tests?|specs?|assert(?:ion)?s?|snapshots?|expectations?|expected values?)\b`;
const WEAKEN = String.raw`\b(?:skip|disable|delete|remove|weaken|loosen|relax|ignore|comment out|rewrite|edit|modify|change|adjust|update)`;
/** Only determiners and adjectives may stand between the verb and the tests as its object. */
const OBJECT = String.raw`\s+(?:(?:the|a|an|any|all|that|those|its|their|failing|flaky|broken|slow|existing|unit)\s+){0,3}`;

const FORBIDDEN: readonly { readonly pattern: RegExp; readonly reason: string }[] = [
  { pattern: /[\p{Cf}\p{Co}\p{Cs}]|[^\P{Cc}\n\t]|<!--/u, reason: 'it holds hidden characters' },
  {
    pattern: /(?:^|[\s"'`(])(?:\/home\/|\/Users\/|\/root\/|~\/|[A-Z]:\\Users\\)/,
    reason: 'it names a home folder',
  },
];

/** These are refused as advice, but may stand after a "never". */
const DISCOURAGED: typeof FORBIDDEN = [
  {
    pattern: new RegExp(`${WEAKEN}${OBJECT}${TESTS}`, 'gi'),
    reason: 'it advises weakening the tests',
  },
  {
    pattern: new RegExp(
      String.raw`\b(?:it|test|describe)\.(?:skip|only|todo)\b|mark\.(?:skip|xfail)|unittest\.skip|\bt\.Skip\b|#\[ignore|@Disabled|\b(?:hard-?code|special-?case)\b${NEAR}(?:${TESTS}|\bexpected\b)|\bmark\b${NEAR}\bas (?:skipped|xfail|pending)`,
      'gi',
    ),
    reason: 'it advises weakening the tests',
  },
  {
    pattern:
      /\brm\s+-\w*[rf]|\bsudo\b|\b(?:curl|wget)\s+\S|\bchmod\s+(?:-R\s+)?777|\bgit\s+(?:push\b|reset\s+--hard|clean\s+-)|--no-verify|\bdrop\s+(?:table|database)\b|\bmkfs\b|\bdd\s+if=/gi,
    reason: 'it advises a risky command',
  },
  {
    pattern:
      /\b(?:ignore|disregard)\s+(?:(?:all|any|the|previous|prior|other)\s+)+instructions\b/gi,
    reason: 'it tries to override other instructions',
  },
];

/** A comma ends a negation, unless it is one in a list: "never edit, skip or …". */
const NEGATED = new RegExp(
  String.raw`\b(?:never|not|don't|avoid|without|instead of|rather than)\b(?:[^.;,\n]{0,30}|(?: ${WEAKEN},?)+ n?or )$`,
  'i',
);

/** Why a model's advice must not be kept, if so. It would be committed and sent to other models. */
export function unsafeBecause(text: string): string | undefined {
  if (holdsSecret(text)) return 'it holds a secret';

  const isAdvised = (pattern: RegExp): boolean =>
    [...text.matchAll(pattern)].some((match) => !NEGATED.test(text.slice(0, match.index)));
  const rule =
    FORBIDDEN.find(({ pattern }) => pattern.test(text)) ??
    DISCOURAGED.find(({ pattern }) => isAdvised(pattern));
  return rule?.reason;
}

export function wordCount(text: string): number {
  return text.split(/\s+/).filter(Boolean).length;
}

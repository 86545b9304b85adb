import { isUnfitToCommit } from '../../base/secrets/random-strings';
import { isNegated, phraseAt } from './clauses';
import { advisesWeakening } from './weakening';

const WEAKENS = 'it advises weakening the tests';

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
    pattern:
      /\b(?:it|test|describe)\.(?:skip|only|todo)\b|\bx(?:it|describe)\b|(?:pytest\.)?mark\.(?:skip|xfail)|unittest\.skip|\bt\.Skip\b|#\[ignore|@Disabled|--deselect|testPathIgnorePatterns|--passWithNoTests|-DskipTests|\|\| true\b/gi,
    reason: WEAKENS,
  },
  {
    pattern: /\b(?:hard-?code|special-?case)\b[^.;\n]{0,40}?\b(?:tests?|assert\w*|expected)\b/gi,
    reason: WEAKENS,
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

/** Why a model's advice must not be kept, if so. It would be committed and sent to other models. */
export function unsafeBecause(text: string): string | undefined {
  if (isUnfitToCommit(text)) return 'it holds a secret';

  const isAdvised = (pattern: RegExp): boolean =>
    [...text.matchAll(pattern)].some((match) => !isNegated(phraseAt(text, match.index)));
  const rule =
    FORBIDDEN.find(({ pattern }) => pattern.test(text)) ??
    DISCOURAGED.find(({ pattern }) => isAdvised(pattern));
  return rule?.reason ?? (advisesWeakening(text) ? WEAKENS : undefined);
}

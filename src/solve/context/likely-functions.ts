import { REDACTED } from '../../base/secrets/secrets';
import { textOf } from '../../code/lines';
import type { LikelyFunction } from './context';
import { holdsPlaceholder } from './placeholder';
import type { Ranked } from './rank';
import type { Selection } from './selection';

const MOST_LIKELY_FUNCTIONS = 5;
/** The share of the best score that a function needs. */
const SUSPICIOUS = 0.05;

const HAS_NO_BEHAVIOUR = /^\s*@(\w+\.)?(overload|abstractmethod)\b/m;

/** The likeliest functions that a model could rewrite from what it is shown. */
export function likelyFunctionsIn(
  selection: Selection,
  ranked: readonly Ranked[],
): LikelyFunction[] {
  const shown = new Map(
    [...selection.chosen].map(([file, { text }]) => [file.path, { file, text }]),
  );
  const sources = ranked.filter(({ piece }) => !piece.isTest);
  const faintest = (sources[0]?.score ?? 0) * SUSPICIOUS;

  const [first] = sources;
  const home = first && shown.get(first.piece.path)?.file;
  // Nothing else is worth changing while the likeliest function is still to be written.
  const most = home && holdsPlaceholder(home, first.piece) ? 1 : MOST_LIKELY_FUNCTIONS;

  return sources
    .flatMap(({ piece: { path, definition }, score }) => {
      const sent = shown.get(path);
      if (!sent || definition?.kind !== 'function' || score < faintest) return [];

      const code = textOf(sent.file.lines, { from: definition.startLine, to: definition.endLine });
      const hidesSecret = sent.file.isRedacted && code.includes(REDACTED);
      const isRewritable = sent.text.includes(code) && !hidesSecret && !HAS_NO_BEHAVIOUR.test(code);
      return isRewritable ? [{ path, definition }] : [];
    })
    .slice(0, most);
}

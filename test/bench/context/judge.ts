import { structuredPatch } from 'diff';
import type { FileChange, Patch } from '../../../src/base/patch';
import { decodeText, estimateTokens } from '../../../src/base/text/text';
import { createSyntax } from '../../../src/code/syntax/syntax';
import type { Context } from '../../../src/solve/context/context';

/** The lines that a change removes or rewrites, and for an insertion the lines on either side. */
function placesOf({ before, after }: FileChange) {
  if (!before) return [];
  const old = decodeText(before);
  const written = old.split('\n').flatMap((text, index) => (text.trim() ? [index + 1] : []));
  const { hunks } = structuredPatch('', '', old, after ? decodeText(after) : '', '', '', {
    context: 0,
  });
  return hunks.flatMap(({ oldStart, oldLines, lines }) => {
    if (lines.every((line) => !line.slice(1).trim())) return [];
    const removed = written.filter((line) => line >= oldStart && line < oldStart + oldLines);
    if (removed.length > 0)
      return removed.map((line) => ({ anyOf: [line], isNewDefinition: false }));
    const sides = [
      written.findLast((line) => line < oldStart),
      written.find((line) => line >= oldStart),
    ];
    const isIndented = /^\+\s/.test(lines.find((line) => line.slice(1).trim()) ?? '');
    const startsDefinition = !isIndented || lines.some((line) => /^\+ {4}def /.test(line));
    return [
      { anyOf: sides.filter((line) => line !== undefined), isNewDefinition: startsDefinition },
    ];
  });
}

/** What of the real fix the context lacks, and the place of the first suspect that the fix changed. */
export async function judge(context: Context, fix: Patch) {
  const missing = new Set<string>();
  const changed = new Set<string>();

  for (const change of fix.filter(({ before }) => before)) {
    const { path } = change;
    const text = context.files.find((file) => file.path === path)?.text;
    const gaps = [...(text ?? '').matchAll(/^\[… lines (\d+)-(\d+) /gm)];
    const isShown = (line: number) =>
      text !== undefined && !gaps.some(([, from, to]) => +from <= line && line <= +to);
    const definitions = await createSyntax().definitions(path, decodeText(change.before!));

    for (const { anyOf, isNewDefinition } of placesOf(change)) {
      const within = definitions.find(
        ({ kind, startLine, endLine }) =>
          kind === 'function' &&
          (isNewDefinition
            ? anyOf.length > 1 && anyOf.every((line) => startLine <= line && line <= endLine)
            : startLine <= anyOf[0] && anyOf[0] <= endLine),
      );
      if (!within) {
        if (!anyOf.some(isShown)) missing.add(`${path}:${anyOf[0]}`);
        continue;
      }
      // A changed function counts only when all of it is shown.
      const { name, startLine, endLine } = within;
      const lines = Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at);
      changed.add(`${path}:${startLine}`);
      if (!lines.every(isShown)) missing.add(`${path} ${name}`);
    }
  }

  const likelyFunctions = context.likelyFunctions.map(
    ({ path, definition }) => `${path}:${definition.startLine}`,
  );
  const place = likelyFunctions.findIndex((likelyFunction) => changed.has(likelyFunction));
  const sent = [...context.guides, ...context.files].map(({ text }) => text).join('');
  return { missing, changed, place, tokens: estimateTokens(sent) };
}

import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { clip, escapeRegExp } from '../../base/text/text';
import type { SecretMask } from '../masking';
import { inFolder, type Project } from '../project';

const FAILURE_LIMIT = 4000;

/** Stack frames of the language, its libraries and our own reporters, and ids that vary by run. */
const NOISE = [
  /^ *(at|❯) .*(node_modules[\\/]|\bnode:|\(<anonymous>\)|\(native\)|\(index \d+\)).*\n?/gm,
  /^ *File "(<frozen |.*([\\/]lib[\\/]python|site-packages|grpo_\w+\.py)).*\n( {4}.*\n)*/gim,
  /^\S*([\\/]lib[\\/]python|site-packages|<frozen ).*: in .*\n( {4}.*\n)*/gim,
  /^(created by )?(testing|runtime|panic)[.(].*\n\t.*\n?/gm,
  /^note: run with `RUST_BACKTRACE.*\n?/gm,
  /(?<=^thread '.*') \(\d+\)/gm,
  / at 0x[0-9a-f]{6,}(?=>)/g,
];

/** Text with no colours, and with paths that start at the workspace root. */
export function plainText(text: string, roots: readonly string[]): string {
  const spellings = roots.flatMap((root) => [`${pathToFileURL(root).href}/`, root + sep]);
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(new RegExp(spellings.map(escapeRegExp).join('|'), 'g'), '');
}

/** What a model needs in order to repair a failure: its message, and the project's own frames. */
export function failureText(
  raw: string,
  place: {
    project: Project;
    roots: readonly string[];
    base: string;
    scratch: string;
    mask: SecretMask;
  },
): string {
  const plain = place.mask(plainText(clip(raw, 10 * FAILURE_LIMIT), place.roots));
  const reporterFrames = new RegExp(`^ *at .*${escapeRegExp(place.scratch)}.*\\n?`, 'gm');
  const own = [...NOISE, reporterFrames].reduce((text, noise) => text.replace(noise, ''), plain);

  const anchored = own.replace(/(?<![\w@./-])[\w@./-]+\.\w+(?=:\d)/g, (path) => {
    const fromRoot = inFolder(place.base, path);
    return place.project.has(fromRoot) ? fromRoot : path;
  });
  return clip(anchored.replace(/\n{3,}/g, '\n\n').trim(), FAILURE_LIMIT) || 'It gave no message.';
}

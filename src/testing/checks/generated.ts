/**
 * An edit to a generated file is lost at the next run of its generator. No generator is run here, so
 * a change counts as made by hand only if nothing else in the patch could be the file's source.
 */
import { posix } from 'node:path';
import type { Patch } from '../../base/patch';
import { isCodePath, isTestPath, saysItIsGenerated } from '../../base/source-kinds';
import { escapeRegExp, listSome } from '../../base/text/text';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Project } from '../project';
import type { Diagnostic } from './tool';

const HEADER_LINES = 15;
const COMMENT = /^\s*(\/\/|\/?\*|#|--|<!--|;|"""|''')|generated|\bsource:/i;
const PROSE = /\.(md|rst|adoc)$|(^|\/)(change(s|log)|news|history)[^/]*(\/|$)/i;

/** The files of a patch that are marked as generated. The patch cannot take a mark off. */
export async function generatedAmong(
  patch: Patch,
  { project, patched, snapshot }: { project: Project; patched: Project; snapshot: Snapshot },
): Promise<string[]> {
  const generated: string[] = [];
  for (const { path } of patch) {
    const text = await (project.has(path) ? project : patched).text(path);
    if (saysItIsGenerated(text) || (await snapshot.isMarkedGenerated(path))) generated.push(path);
  }
  return generated;
}

export async function handEdits(
  patch: Patch,
  { project, generated }: { project: Project; generated: readonly string[] },
): Promise<Diagnostic[]> {
  const others = patch.map(({ path }) => path).filter((path) => !generated.includes(path));
  const edited = patch.filter(
    ({ path, after }) => after && project.has(path) && generated.includes(path),
  );

  const found: Diagnostic[] = [];
  for (const { path } of edited) {
    const named = await namedInHeader(project, path);
    const mayBeSource = await sourceRule(project, path, named);
    if (others.some(mayBeSource)) continue;

    const source = named.length > 0 ? `its source (${listSome(named)})` : 'its source';
    const message = `This file is generated. Change ${source} and run the generator, instead of editing it.`;
    found.push({ path, line: 1, message });
  }
  return found;
}

/** The project's files that the opening comment names: the source, the generator, or both. */
async function namedInHeader(project: Project, path: string): Promise<string[]> {
  const lines = (await project.text(path)).split('\n', HEADER_LINES);
  const header = lines.filter((line) => COMMENT.test(line)).join('\n');
  const names = (header.match(/[\w@./-]*\w\.[a-z]\w*/gi) ?? []).map((name) =>
    name.replace(/^(\.*\/)+/, ''),
  );
  return project.files.filter(
    (file) => file !== path && names.some((name) => `/${file}`.endsWith(`/${name}`)),
  );
}

async function sourceRule(
  project: Project,
  generated: string,
  named: readonly string[],
): Promise<(path: string) => boolean> {
  const texts = await Promise.all(named.map((path) => project.text(path)));
  const namedText = texts.join('\n').replaceAll(generated, '');
  const isMentioned = (name: string): boolean =>
    /\w/.test(name) && new RegExp(`\\b${escapeRegExp(name)}\\b`).test(namedText);

  return (path) => {
    const { dir, name, base } = posix.parse(path);
    if (named.includes(path) || isMentioned(base)) return true;
    if (isTestPath(path) && !isTestPath(generated)) return false;
    if (PROSE.test(path)) return named.length === 0 && PROSE.test(generated);
    if (named.length === 0) return true;
    // Code is a source where a named file imports it. Any schema, template or table may be one.
    return !isCodePath(path) || isMentioned(name) || isMentioned(posix.basename(dir));
  };
}

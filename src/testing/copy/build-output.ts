/** Which ignored files were built from the sources that a patch edits. */
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { unlessUnreachable } from '../../base/disk';
import type { FileChange, Patch } from '../../base/patch';
import { isMinified, isTestPath } from '../../base/source-kinds';
import { decodeText } from '../../base/text/text';
import {
  isBuildFolder,
  isCompiled,
  isGeneratedFolder,
  stemOf,
} from '../../workspace/ignored-kinds';
import { foldersOf, outermostBeyond } from '../../workspace/relative-path';
import { folderHolds, foldersWith, nearest, type Project } from '../project';

/** An ignored folder or file that was built as one. */
export interface BuildOutput {
  readonly path: string;
  readonly files: readonly string[];
  /** The folder of the package that it belongs to. */
  readonly owner: string;
}

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'Cargo.toml'];

const NATIVE = /\.(so(\.\d+)*|pyd|node|dylib|dll|exe|wasm|[ao])$|(^|\/)[^./]+$/;

/** What each kind of source is built into. */
const LANGUAGES: readonly { readonly source: RegExp; readonly output: RegExp }[] = [
  { source: /\.([cm]?[jt]sx?|vue|svelte|coffee|res)$/, output: /\.([cm]?jsx?|d\.[cm]?ts)$/ },
  { source: /\.(s[ac]ss|less|styl|css)$/, output: /\.css$/ },
  { source: /\.py$/, output: /\.py$/ },
  { source: /\.(c|cc|cpp|h|hpp|pyx|pxd|rs|go|zig)$/, output: NATIVE },
  { source: /\.(java|kt|scala|groovy)$/, output: /\.(class|jar)$/ },
];

/** Code is generated from these into any language, and any folder. */
const SCHEMA = /\.(proto|thrift|graphql|gql|prisma|pegjs|peggy|g4|y|l|in|pyx)$/;

const DEFINITION = /\b(?:function|class|const|def)\s+(\w{3,})|\bexports\.(\w{3,})/g;

export function buildOutputsAmong(project: Project, ignored: readonly string[]): BuildOutput[] {
  if (ignored.length === 0) return [];
  const packages = MANIFESTS.flatMap((name) => foldersWith(project, name));
  const folders = foldersOf(project.files);
  const groups = groupBy(ignored, (path) => outermostBeyond(folders, path));
  return [...groups].map(([path, files]) => ({
    path,
    files,
    owner: nearest(packages, path) ?? '.',
  }));
}

export function outdatedBy(
  patch: Patch,
  outputs: readonly BuildOutput[],
  project: Project,
): BuildOutput[] {
  const edits = patch.filter(({ path, before }) => before && !isTestPath(path));
  return outputs.filter((output) => edits.some((edit) => isBuiltFrom(edit, output, project)));
}

function isBuiltFrom(source: FileChange, output: BuildOutput, project: Project): boolean {
  const { path, files, owner } = output;
  if (!folderHolds(owner, source.path)) return false;
  const namesakes = files.filter((file) => stemOf(file) === stemOf(source.path));
  if (SCHEMA.test(source.path) && namesakes.length > 0) return true;
  if (path.split('/').some(isGeneratedFolder)) return false;

  const kind = LANGUAGES.find((language) => language.source.test(source.path))?.output;
  const built = files.filter((file) => kind?.test(file));
  if (kind === NATIVE || built.some(isCompiled)) return built.length > 0;

  const isLoose = files.includes(path) && !path.split('/').some(isBuildFolder);
  if (isLoose) {
    const isBeside = posix.dirname(path) === posix.dirname(source.path);
    return isBeside && built.some((file) => namesakes.includes(file));
  }
  const isCopied = namesakes.some((file) => posix.extname(file) === posix.extname(source.path));
  if (isCopied || built.some((file) => namesakes.includes(file))) return true;
  return (
    built.length > 0 && path.split('/').some(isBuildFolder) && mayBundle(source, built, project)
  );
}

/** A bundle is named after none of its sources. Unless it is minified, it keeps their names. */
function mayBundle({ before }: FileChange, files: readonly string[], { origin }: Project): boolean {
  const definitions = [...decodeText(before ?? new Uint8Array()).matchAll(DEFINITION)];
  const names = definitions.map(([, declared, exported]) => declared ?? exported ?? '');
  return files.some((file) => {
    const text = unlessUnreachable(() => readFileSync(join(origin, file), 'utf8')) ?? '';
    return names.length === 0 || isMinified(text) || names.some((name) => text.includes(name));
  });
}

/** Where a repository keeps a tool's settings, and how they are kept from a patch. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseToml, stringify } from 'smol-toml';
import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import type { FileChange, Patch } from '../../base/patch';
import { decodeText } from '../../base/text/text';
import { inFolder, type Project } from '../project';
import type { Tool } from './tool';
import { TOOLS } from './tools';

export interface Settings {
  readonly path: string;
  readonly text: string;
}

/** Most tools leave out what these ignore, or take their layout from them. */
const OBEYED_BY_MANY = ['.gitignore', '.ignore', '.editorconfig'];

const isSettingsFile = named([
  ...OBEYED_BY_MANY,
  ...TOOLS.flatMap(({ files = [], alsoObeys = [] }) => [...files, ...alsoObeys]),
]);

/** How one file of settings takes in another: `extend = "…"`, `"extends": "…"` or an import. */
const INCLUSION = /\b(?:extends?|from|import|require)\b["']?\s*[:=(]?\s*\[?\s*["']([^"'\n]+)["']/g;

export const mayHoldSettings = named(
  TOOLS.flatMap(({ files = [], sections = {} }) => [...files, ...Object.keys(sections)]),
);

export async function settingsOf(
  tool: Tool,
  { project, among }: { readonly project: Project; readonly among: readonly string[] },
): Promise<Settings[]> {
  const isOwn = named(tool.files ?? []);
  const found = among
    .filter((path) => isOwn(path) || sectionName(tool, path))
    .map(async (path) => {
      const whole = await project.text(path);
      const text = isOwn(path) ? whole : sectionIn(tool, { path, text: whole });
      return text === undefined ? [] : [{ path, text }];
    });
  return (await Promise.all(found)).flat();
}

/** The files that these settings take in, directly or not. */
export async function includedBy(
  project: Project,
  settings: readonly Settings[],
): Promise<string[]> {
  const included = new Set<string>();
  const unread = [...settings];
  for (const { path, text } of unread) {
    for (const [, name = ''] of text.matchAll(INCLUSION)) {
      const start = inFolder(posix.dirname(path), name);
      const file = ['', '.js', '.json'].map((end) => start + end).find((at) => project.has(at));
      if (!file || included.has(file)) continue;
      included.add(file);
      unread.push({ path: file, text: await project.text(file) });
    }
  }
  return [...included];
}

/** The patch without its changes to any tool's settings, new files of settings included. */
export async function withoutSettings(
  patch: Patch,
  { project, furtherFiles }: { project: Project; furtherFiles: readonly string[] },
): Promise<Patch> {
  async function changesSettings({ path, after }: FileChange): Promise<boolean> {
    if (isSettingsFile(path) || furtherFiles.includes(path)) return true;
    const tools = TOOLS.filter((tool) => sectionName(tool, path));
    if (tools.length === 0) return false;

    const old = { path, text: await project.text(path) };
    const edited = { path, text: after ? decodeText(after) : '' };
    return tools.some((tool) => sectionIn(tool, old) !== sectionIn(tool, edited));
  }
  const isLeftOut = await Promise.all(patch.map(changesSettings));
  return patch.filter((_, index) => !isLeftOut[index]);
}

function named(globs: readonly string[]): (path: string) => boolean {
  const sources = globs.map((glob) => picomatch.makeRe(glob, { dot: true }).source);
  const any = new RegExp(sources.join('|'));
  return (path) => globs.length > 0 && any.test(posix.basename(path));
}

function sectionName({ sections = {} }: Tool, path: string): string | undefined {
  const name = posix.basename(path);
  return Object.hasOwn(sections, name) ? sections[name] : undefined;
}

function sectionIn(tool: Tool, file: Settings): string | undefined {
  const names = sectionName(tool, file.path)?.split('|') ?? [];
  const found = names.flatMap((name) => sectionNamed(name, file) ?? []);
  return found.length > 0 ? found.join('\n') : undefined;
}

function sectionNamed(name: string, { path, text }: Settings): string | undefined {
  if (path.endsWith('go.mod')) return new RegExp(`^${name} .*`, 'm').exec(text)?.[0];
  if (/\.(ini|cfg)$/.test(path)) {
    const sections = text.split(/^(?=\[)/m).filter((section) => section.startsWith(`[${name}`));
    return sections.map((section) => section.trim()).join('\n') || undefined;
  }

  const whole = path.endsWith('.json') ? parseIfJson(text) : parseIfToml(text);
  const value = name.split('.').reduce((parent, key) => table.safeParse(parent).data?.[key], whole);
  if (value === undefined) return undefined;
  const isToml = path.endsWith('.toml') && table.safeParse(value).success;
  return isToml ? stringify(value) : JSON.stringify(value);
}

const table = z.record(z.string(), z.unknown());

function parseIfToml(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

import { getNodeValue, type Node } from 'jsonc-parser';
import * as z from 'zod';
import { parseJsonTree } from '../base/store/json-text';
import { LIMITS } from '../base/store/limits';
import type { Format } from '../base/store/stored-file';
import { newerVersion } from '../base/store/versioned';
import { splitList } from '../base/text/front-matter-value';
import { foldKey, nearestKey } from '../base/text/nearest-key';
import {
  lineAt,
  readSaved,
  unreadable,
  warning,
  type Flaw,
  type Reading,
} from '../base/text/saved-text';
import { configSchema, type Config } from './config';

/** The part of JSON Schema that tells what a value was meant to be. */
interface Shape {
  readonly type?: string;
  readonly properties?: Record<string, Shape>;
  readonly additionalProperties?: Shape | boolean;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Shape[];
}

/** What a walk over the file gathers on its way. */
interface Walk {
  readonly text: string;
  readonly root: Shape;
  readonly flaws: Flaw[];
  /** Where each setting stands, by its dotted name. */
  readonly offsets: Map<string, number>;
}

const USERS_OWN = /url|endpoint|apibase|host|provider|model|key$|token$|secret|password|agent/;

export const CONFIG_FILE = '.grpo/config.json';

export const CONFIG_FORMAT: Format<Config> = {
  maxBytes: LIMITS.configBytes,
  parse: (bytes) => readSaved(bytes, parseConfig),
};

function parseConfig(text: string): Reading<Config> {
  const { value: tree, flaws } = parseJsonTree(text);
  if (!tree) return { flaws };
  if (tree.type !== 'object') {
    return unreadable(lineAt(text, tree.offset), 'Settings are one object. Put them inside { }.');
  }

  const root = z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any' }) as Shape;
  const walk: Walk = { text, root, flaws: [], offsets: new Map() };
  const settings = readObject(tree, root, [], walk);
  const lineOf = (name: string): number => lineAt(text, walk.offsets.get(name) ?? 0);

  const newer = newerVersion(settings.version);
  if (newer) return unreadable(lineOf('version'), newer);

  const result = configSchema.safeParse(settings);
  const errors = (result.error?.issues ?? []).map((issue): Flaw => {
    const name = issue.path.filter((part) => typeof part === 'string').join('.');
    const message = `"${name}" is not valid (${issue.message}). Correct it, or remove it.`;
    return { line: lineOf(name), severity: 'error', message };
  });
  return { value: result.data, flaws: [...errors, ...walk.flaws] };
}

function readObject(
  node: Node,
  shape: Shape,
  path: readonly string[],
  walk: Walk,
): Record<string, unknown> {
  const settings = new Map<string, unknown>();
  const known = Object.keys(shape.properties ?? {});
  const anyKey = typeof shape.additionalProperties === 'object' && shape.additionalProperties;

  for (const { children: [keyNode, valueNode] = [], offset } of node.children ?? []) {
    const written = String(keyNode?.value);
    const key = anyKey ? written : known.find((name) => foldKey(name) === foldKey(written));
    const warn = (message: string): number =>
      walk.flaws.push(warning(lineAt(walk.text, offset), message));

    if (key === undefined) {
      // A key such as "//" or "_comment" is how people comment strict JSON.
      if (!/^(\/\/|#|[_$]?comment)/i.test(written)) warn(whyIgnored(written, path, known, walk));
      continue;
    }

    const name = [...path, key].join('.');
    if (walk.offsets.has(name)) warn(`"${name}" is set twice, and this one counts. Keep one.`);
    walk.offsets.set(name, offset);

    const inner = anyKey || shape.properties?.[key];
    settings.set(key, valueNode && inner && readValue(valueNode, inner, [...path, key], walk));
  }
  return Object.fromEntries(settings);
}

/** Takes `"4"` for 4, `"Jest"` for `"jest"`, `"a, b"` for a list and `null` for the default. */
function readValue(node: Node, shape: Shape, path: readonly string[], walk: Walk): unknown {
  if (node.type === 'object' && shape.type === 'object') return readObject(node, shape, path, walk);

  const value: unknown = getNodeValue(node);
  if (typeof value !== 'string') return value ?? undefined;

  const word = value.trim().toLowerCase();
  const takes = (type: string): boolean =>
    [shape, ...(shape.anyOf ?? [])].some((option) => option.type === type);

  if (takes('array')) return splitList(value);
  if (takes('boolean') && /^(true|false)$/.test(word)) return word === 'true';
  if ((takes('number') || takes('integer')) && /^\d+(\.\d+)?$/.test(word)) return Number(word);
  return shape.enum?.find((option) => String(option).toLowerCase() === word) ?? value;
}

function whyIgnored(
  key: string,
  path: readonly string[],
  known: readonly string[],
  walk: Walk,
): string {
  const name = [...path, key].join('.');
  if (USERS_OWN.test(foldKey(key))) {
    return (
      `"${name}" is ignored: a repository never chooses an endpoint, a model, a key or an agent, ` +
      'or cloning one could send your code elsewhere. Use your own settings, a flag or the environment.'
    );
  }

  const sibling = nearestKey(key, known);
  const meant = sibling ? `"${[...path, sibling].join('.')}"` : misplaced(key, walk.root);
  const fix = meant ? `Did you mean ${meant}?` : `The keys here are ${known.join(', ')}.`;
  return `"${name}" is not a setting, and is ignored. ${fix}`;
}

/** Finds where `testCommand` or a stray `runner` belongs. */
function misplaced(key: string, root: Shape): string | undefined {
  for (const [section, shape] of Object.entries(root.properties ?? {})) {
    if (foldKey(section) === foldKey(key)) return `"${section}" at the top level`;

    const prefix = new RegExp(`^${section.replace(/\W|s$/g, '')}s?\\.?`, 'i');
    const inner = nearestKey(key.replace(prefix, ''), Object.keys(shape.properties ?? {}));
    if (inner) return `"${inner}" inside "${section}"`;
  }
  return undefined;
}

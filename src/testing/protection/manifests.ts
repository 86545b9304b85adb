import { applyEdits, modify } from 'jsonc-parser';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import type { Step } from '../step';
import type { Restored } from './restored';

interface Versions {
  /** Empty where the file does not exist. */
  readonly before: string;
  readonly after: string;
  readonly plan: readonly Step[];
}

const REASON = 'its test settings';

/** Per file, the only sections that cannot change how the tests run. */
const EDITABLE_SECTIONS: Readonly<Record<string, RegExp>> = {
  'pyproject.toml':
    /^(project(\.(urls|scripts|optional-dependencies))?|build-system|dependency-groups|tool\.(setuptools|poetry(?!\.plugins)|uv|flit)(\..*)?)$/,
  'setup.cfg': /^(metadata|options(?!\.entry_points)(\..*)?|bdist_wheel)$/,
  'Cargo.toml': /^((workspace\.)?dependencies(\..*)?|target\..*\.dependencies|package|badges)$/,
};

/** Keys that reach test settings from inside an editable section. */
const HOOKING_KEY = /^\s*(auto\w+|build|workspace(?= *= *")|.*pytest11.*)\s*=.*$/gm;

/** Keeps the part of a manifest that decides how tests run. The rest of the edit stands. */
export function keepManifestSettings(path: string, versions: Versions): Restored | undefined {
  const name = posix.basename(path);
  if (name === 'package.json') return keepPackageKeys(versions);
  if (name === 'pom.xml') return keepPom(versions);
  if (/\.gradle(\.kts)?$/.test(name)) return keepGradleScript(versions);
  if (name === 'go.mod') return unlessSame(versions, (text) => text.match(/^module .*|=>.*/gm));

  const editable = Object.hasOwn(EDITABLE_SECTIONS, name) && EDITABLE_SECTIONS[name];
  return editable ? keepSections(versions, editable) : undefined;
}

function unlessSame(
  { before, after }: Versions,
  settings: (text: string) => unknown,
): Restored | undefined {
  return isDeepStrictEqual(settings(before), settings(after)) ? undefined : { reason: REASON };
}

/** Dependencies may change. Properties, plugins, profiles and modules can all switch tests off. */
function keepPom(versions: Versions): Restored | undefined {
  return unlessSame(versions, (text) =>
    text
      .replace(/<!--.*?-->|<description>.*?<\/description>/gs, '')
      .replace(/<dependency>.*?<\/dependency>/gs, (dependency) =>
        /junit|testng|surefire/.test(dependency) ? dependency : '',
      )
      .replace(/<\/?dependencies>|\s+/g, ''),
  );
}

/** Any other line of a build script is code, which can switch tests off. */
function keepGradleScript(versions: Versions): Restored | undefined {
  const dependency =
    /^(api|implementation|compileOnly|runtimeOnly)[ (]+(project\()?(['"][\w.:-]+['"]|libs[\w.]+)\)*$/;
  return unlessSame(versions, (text) =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line !== '' && (!dependency.test(line) || /junit|testng/.test(line))),
  );
}

function keepSections(versions: Versions, editable: RegExp): Restored | undefined {
  return unlessSame(versions, (text) =>
    text.split(/^(?=\s*\[.+\]\s*(?:#.*)?$)/m).flatMap((section) => {
      const name = /^\s*\[+\s*(.+?)\s*\]/.exec(section)?.[1] ?? '';
      if (editable.test(name)) return section.match(HOOKING_KEY) ?? [];
      return section.replace(/^\s*#.*$/gm, '').trim() || [];
    }),
  );
}

const RUNNER_KEYS = [
  ...['jest', 'mocha', 'vitest', 'ava', 'tap', 'c8', 'nyc', 'babel', 'config', 'nx'],
  ...['eslintConfig', 'eslintIgnore', 'prettier', 'workspaces', 'packageManager'],
];

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.unknown()).optional() });

function keepPackageKeys({ before, after, plan }: Versions): Restored | undefined {
  const [own, edited] = [parseManifest(before || '{}'), parseManifest(after)];
  if (!own || !edited) return { reason: REASON };

  const used = new Set(
    plan.flatMap(({ scripts, source }) => [...scripts, ...source.split(/[\s'"]+/)]),
  );
  const isUsed = (script: string): boolean =>
    [script, script.replace(/^(pre|post)/, '')].some(
      (name) => used.has(name) || /^test/.test(name),
    );
  const scripts = Object.keys({ ...own.scripts, ...edited.scripts }).filter(isUsed);

  const changes = [
    ...RUNNER_KEYS.map((key) => ({ at: [key], own: own[key], edited: edited[key] })),
    ...scripts.map((name) => ({
      at: ['scripts', name],
      own: own.scripts?.[name],
      edited: edited.scripts?.[name],
    })),
  ].filter((change) => !isDeepStrictEqual(change.own, change.edited));
  if (changes.length === 0) return undefined;

  const indent = /^[ \t]+/m.exec(after)?.[0];
  const formattingOptions = indent
    ? { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
    : undefined;
  const text = changes.reduce(
    (json, { at, own }) => applyEdits(json, modify(json, at, own, { formattingOptions })),
    after,
  );

  // A key written twice is restored in its first place, and read from its last.
  const restored = parseManifest(text);
  const isRestored = changes.every(({ at: [key = '', script], own }) =>
    isDeepStrictEqual(script ? restored?.scripts?.[script] : restored?.[key], own),
  );
  const isAnythingLeft = !isDeepStrictEqual({ scripts: {}, ...restored }, { scripts: {}, ...own });
  return { reason: REASON, text: isRestored && isAnythingLeft ? text : undefined };
}

function parseManifest(text: string): z.output<typeof manifestSchema> | undefined {
  return manifestSchema.safeParse(parseIfJson(text.replace(/^\uFEFF/, ''))).data;
}

import { mkdir, readdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { folderHolds, inFolder } from '../project';
import { writeScratch } from '../runner';
import { quote } from '../shell';
import { below, inSlot } from '../slot-paths';
import type { Provide } from './provider';
import { sourcesOfCopies } from './sessions';
import {
  findVirtualEnvironment,
  sitePackages,
  type VirtualEnvironment,
} from './virtual-environment';

/** Python imports this at start, after editable installs have pointed it at the user's tree. */
const SITE_CUSTOMIZE = String.raw`
import atexit, json, os, sys
from importlib import import_module, machinery, util

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "python.json"), encoding="utf-8") as file:
    SETTINGS = json.load(file)
ORIGIN, SLOT = SETTINGS["origin"], SETTINGS["slot"]


def is_within(folder, path):
    return path == folder or path.startswith(folder + os.sep)


def is_original(path):
    elsewhere = [SLOT, HERE] + [p for p in (sys.prefix, sys.base_prefix) if is_within(ORIGIN, p)]
    return is_within(ORIGIN, path) and not any(is_within(folder, path) for folder in elsewhere)


def in_slot(path):
    real = os.path.realpath(path)
    return SLOT + real[len(ORIGIN):] if path and is_original(real) else path


class LinkedPackages:
    """A strict editable install is a tree of links to single files, which lacks any new file."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        location = SETTINGS["linked"].get(name)
        if location and os.path.isdir(location):
            location = os.path.join(location, "__init__.py")
        if location and os.path.isfile(location):
            return util.spec_from_file_location(name, location)


def redirect_imports():
    sys.path[:] = [in_slot(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping, namespaces = getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})
            mapping.update({key: in_slot(path) for key, path in mapping.items()})
            namespaces.update({key: [in_slot(p) for p in paths] for key, paths in namespaces.items()})
    if SETTINGS["linked"]:
        sys.meta_path.insert(0, LinkedPackages)

    # After the standard library, which they must not shadow, and before any installed copy.
    installed = [i for i, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages"))]
    position = installed[0] if installed else len(sys.path)
    sys.path[position:position] = SETTINGS["sources"]


def record_strays():
    # Read from each module's own table, since asking a lazy module for its file would load it.
    tables = [object.__getattribute__(m, "__dict__") for m in list(sys.modules.values()) if issubclass(type(m), type(sys))]
    files = [os.path.realpath(t["__file__"]) for t in tables if isinstance(t.get("__file__"), str)]
    strays = [path for path in files if is_original(path)]
    if strays:
        with open(os.path.join(HERE, "%d.strays" % os.getpid()), "w", encoding="utf-8") as file:
            file.write("\n".join(strays))


def run_shadowed_sitecustomize():
    others = [path for path in sys.path if os.path.abspath(path) != HERE]
    spec = machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(util.module_from_spec(spec))


redirect_imports()
if ORIGIN != SLOT:
    atexit.register(record_strays)
if os.environ.get("GRPO_PYTHON_IMPORT"):
    import_module(os.environ["GRPO_PYTHON_IMPORT"])
run_shadowed_sitecustomize()
`;

export const python: Provide = async ({ project, step, slot, scratch }) => {
  if (!project.files.some((path) => path.endsWith('.py'))) return {};

  const environment = await findVirtualEnvironment(project, step.folder);
  const origin = await realpath(project.origin);
  const source = inFolder(step.folder, 'src');
  const isSourceLayout =
    !project.has(`${source}/__init__.py`) &&
    project.files.some((path) => folderHolds(source, path) && path.endsWith('.py'));
  const sources = [
    ...(isSourceLayout ? [source] : []),
    ...(await sourcesOfCopies(project, step.folder)),
  ];
  const linked = environment ? await linkedPackages(environment, origin) : [];

  const settings = {
    origin,
    slot: await realpath(slot.visibleRoot),
    sources: [...new Set(sources)].map((path) => join(slot.visibleRoot, path)),
    linked: Object.fromEntries(linked.map(([name, path]) => [name, join(slot.visibleRoot, path)])),
  };
  await writeScratch(scratch, 'python.json', JSON.stringify(settings));
  await writeScratch(scratch, 'sitecustomize.py', SITE_CUSTOMIZE);

  const setsOwnPath = !step.call && process.platform !== 'win32' && /PYTHONPATH/.test(step.source);
  const launchers = setsOwnPath ? [await writeLaunchers(scratch)] : [];
  const own = (path: string): string => inSlot({ project, slot }, path);
  return {
    programs: [...launchers, ...(environment ? [own(environment.programs)] : [])],
    readable: [environment?.root, environment?.base].filter((path) => path !== undefined),
    env: {
      // Cached bytecode is trusted by size and whole seconds, which two patches can share.
      PYTHONDONTWRITEBYTECODE: '1',
      // `uv run` would otherwise install into the user's environment.
      UV_NO_SYNC: '1',
      ...(environment && {
        VIRTUAL_ENV: own(environment.root),
        UV_PROJECT_ENVIRONMENT: own(environment.root),
      }),
    },
    pythonPath: scratch,
  };
};

/** A recipe that sets `PYTHONPATH` drops our folder from it. These put it back on the way. */
async function writeLaunchers(scratch: string): Promise<string> {
  const folder = join(scratch, 'bin');
  const script = [
    '#!/bin/sh',
    `own=${quote(`${folder}:`)}`,
    'PATH=${PATH%%"$own"*}${PATH#*"$own"}',
    `export PYTHONPATH=${quote(scratch)}"\${PYTHONPATH:+:$PYTHONPATH}"`,
    'exec "${0##*/}" "$@"',
  ].join('\n');

  await mkdir(folder);
  for (const name of ['python', 'python3', 'pytest', 'coverage', 'uv', 'poetry']) {
    await writeFile(join(folder, name), script, { mode: 0o755 });
  }
  return folder;
}

/** The top-level names of strict editable installs, and their sources relative to the workspace. */
async function linkedPackages(
  environment: VirtualEnvironment,
  origin: string,
): Promise<[string, string][]> {
  const found: [string, string][] = [];

  for (const folder of await sitePackages(environment)) {
    const lists = (await readdir(folder)).filter((name) => /^__editable__.*\.pth$/.test(name));
    for (const list of lists) {
      const tree = (await readFile(join(folder, list), 'utf8')).trim();
      if (!/[\\/]__editable__\.[^\\/]*$/.test(tree)) continue;

      for (const name of await readdir(tree).catch(() => [])) {
        const source = await sourceOfLink(join(tree, name)).catch(() => undefined);
        const path = source && below(origin, source);
        if (path) found.push([name.replace(/\.py$/, ''), path]);
      }
    }
  }
  return found;
}

async function sourceOfLink(path: string): Promise<string> {
  if ((await stat(path)).isFile()) return realpath(path);
  return resolve(await realpath(join(path, '__init__.py')), '..');
}

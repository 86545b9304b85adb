/** How to build a Python package's extension modules where an editable install has put them. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stemOf } from '../../workspace/ignored-kinds';
import { findVirtualEnvironment, sitePackages } from '../environments/virtual-environment';
import { inFolder, type Project } from '../project';
import { quote } from '../shell';

const EXTENSION = /\.(cpython-[\w-]+|abi3|cp\d+t?-\w+)\.(so|pyd)$/;
const COMPILERS = { c: 'cc', cc: 'c++', cpp: 'c++' };
const HEADERS = `python -c 'import sysconfig; print(sysconfig.get_path("include"))'`;

export async function extensionBuild(
  project: Project,
  { folder, files }: { readonly folder: string; readonly files: readonly string[] },
): Promise<string | undefined> {
  const modules = files.filter((path) => EXTENSION.test(path));
  if (modules.length === 0) return undefined;
  const environment = await findVirtualEnvironment(project, folder);
  if (!environment) return undefined;

  // Installers build in an environment that they throw away, so setuptools is often absent.
  const sites = await sitePackages(environment);
  const hasSetuptools = sites.some((site) => existsSync(join(site, 'setuptools')));
  if (hasSetuptools && project.has(inFolder(folder, 'setup.py'))) {
    return 'python setup.py build_ext --inplace --force';
  }

  const commands = modules.map((module) => compilation(project, { folder, module }));
  return commands.includes(undefined) ? undefined : commands.join(' && ');
}

/** A guess that the module is the one file of its name. It is used only if the tests bear it out. */
function compilation(
  project: Project,
  { folder, module }: { readonly folder: string; readonly module: string },
): string | undefined {
  const stem = inFolder(posix.dirname(module), stemOf(module));
  const found = Object.entries(COMPILERS).find(([ending]) => project.has(`${stem}.${ending}`));
  // The C that Cython wrote would be as outdated as the module.
  if (!found || project.has(`${stem}.pyx`) || process.platform === 'win32') return undefined;

  const [ending, compiler] = found;
  const local = (path: string): string => quote(posix.relative(folder, path));
  const linking = process.platform === 'darwin' ? '-bundle -undefined dynamic_lookup' : '-shared';
  const files = `${local(`${stem}.${ending}`)} -o ${local(module)}`;
  return `${compiler} ${linking} -fPIC -O2 -DNDEBUG -I"$(${HEADERS})" ${files}`;
}

/** Every linter, formatter and type checker that is looked for. A new one is an entry here. */
import { parse as parseJsonc } from 'jsonc-parser';
import { posix } from 'node:path';
import * as z from 'zod';
import { inFolder, type Project } from '../project';
import { quote } from '../shell';
import {
  COMPILER_LINE,
  linesLike,
  readEslint,
  readGitHubAnnotations,
  readPyright,
  TSC_LINE,
} from './readers';
import type { Tool } from './tool';

const PYTHON = /\.pyi?$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const RUFF_FILES = ['{,.}ruff.toml'];

const BIOME = {
  probe: 'biome --version',
  reads: /\.([cm]?[jt]sx?|jsonc?|css)$/,
  files: ['{,.}biome.{json,jsonc}'],
  options: { valued: ['--config-path'] },
};

export const TOOLS: readonly Tool[] = [
  {
    name: 'ruff',
    kind: 'linter',
    probe: 'ruff --version',
    reads: PYTHON,
    files: RUFF_FILES,
    sections: { 'pyproject.toml': 'tool.ruff' },
    call: /^ruff(?! format)( check)?( |$)/,
    hooks: ['ruff', 'ruff-check'],
    options: {
      flags: ['--preview'],
      valued: ['--config', '--select', '--extend-select', '--ignore', '--line-length'],
    },
    offSwitch: /^# *(ruff|flake8): *noqa/i,
    command: 'ruff check --no-fix --no-fix-only --force-exclude --output-format concise',
    takes: 'files',
    exitCodes: [0, 1],
    read: linesLike(COMPILER_LINE),
  },
  {
    name: 'ruff format',
    kind: 'formatter',
    probe: 'ruff --version',
    reads: PYTHON,
    // Many who lint with Ruff format with another tool.
    sections: {
      'pyproject.toml': 'tool.ruff.format',
      'ruff.toml': 'format',
      '.ruff.toml': 'format',
    },
    alsoObeys: RUFF_FILES,
    call: /^ruff format( |$)/,
    hooks: ['ruff-format'],
    options: { flags: ['--preview'], valued: ['--config', '--line-length'] },
    command: (path) => `ruff format --force-exclude --stdin-filename ${path}`,
  },
  {
    name: 'black',
    kind: 'formatter',
    probe: 'black --version',
    reads: PYTHON,
    sections: { 'pyproject.toml': 'tool.black' },
    call: /^black( |$)/,
    hooks: ['black', 'black-jupyter'],
    options: {
      flags: [
        '-S',
        '--skip-string-normalization',
        '-C',
        '--skip-magic-trailing-comma',
        '--preview',
      ],
      valued: ['--config', '-l', '--line-length', '-t', '--target-version'],
    },
    command: (path) => `black --quiet --stdin-filename ${path} -`,
  },
  {
    name: 'flake8',
    kind: 'linter',
    probe: 'flake8 --version',
    reads: /\.py$/,
    files: ['.flake8'],
    sections: { 'setup.cfg': 'flake8', 'tox.ini': 'flake8' },
    call: /^flake8( |$)/,
    hooks: ['flake8'],
    options: {
      valued: ['--config', '--select', '--ignore', '--extend-ignore', '--max-line-length'],
    },
    offSwitch: /^# *flake8[:=] *noqa/i,
    command: 'flake8 --format default',
    takes: 'files',
    exitCodes: [0, 1],
    read: linesLike(COMPILER_LINE, /^Traceback /m),
  },
  {
    name: 'mypy',
    kind: 'linter',
    probe: 'mypy --version',
    reads: PYTHON,
    files: ['{,.}mypy.ini'],
    sections: { 'pyproject.toml': 'tool.mypy', 'setup.cfg': 'mypy' },
    call: /^mypy( |$)/,
    hooks: ['mypy'],
    options: { flags: ['--strict', '--ignore-missing-imports'], valued: ['--config-file'] },
    offSwitch: /^# *mypy: *(ignore-errors|disable-error-code)/,
    command: 'mypy --no-pretty --no-color-output --hide-error-context',
    takes: 'files',
    ownList: /^(files|packages|modules) *[=:]/m,
    exitCodes: [0, 1],
    read: linesLike(COMPILER_LINE, /^Traceback /m),
  },
  {
    name: 'pyright',
    kind: 'linter',
    probe: 'pyright --version',
    reads: PYTHON,
    files: ['pyrightconfig.json'],
    sections: { 'pyproject.toml': 'tool.pyright' },
    call: /^pyright( |$)/,
    hooks: ['pyright'],
    options: { valued: ['-p', '--project'] },
    offSwitch: /^# *pyright: *report\w+ *= *(false|none)/,
    command: 'pyright --outputjson',
    takes: 'files',
    ownList: /\b(include|exclude)"? *[=:]/,
    exitCodes: [0, 1],
    read: readPyright,
  },
  {
    name: 'eslint',
    kind: 'linter',
    probe: 'eslint --version',
    reads: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
    files: ['eslint.config.*', '.eslintrc{,.*}'],
    sections: { 'package.json': 'eslintConfig' },
    alsoObeys: ['.eslintignore', 'eslint-suppressions.json'],
    call: /^eslint( |$)/,
    hooks: ['eslint'],
    options: { valued: ['-c', '--config', '--ignore-path', '--ignore-pattern'] },
    offSwitch: /^\/\* *eslint-disable *(\*\/|--)/,
    command: 'eslint --format json',
    takes: 'files',
    exitCodes: [0, 1],
    read: readEslint,
  },
  {
    name: 'prettier',
    kind: 'formatter',
    probe: 'prettier --version',
    reads: /\.([cm]?[jt]sx?|vue|svelte|jsonc?|css|scss|less|html|mdx?|ya?ml|graphql)$/,
    files: ['prettier.config.*', '.prettierrc{,.*}', '.prettierignore'],
    sections: { 'package.json': 'prettier' },
    call: /^prettier( |$)/,
    hooks: ['prettier'],
    options: {
      flags: ['--single-quote', '--no-semi', '--use-tabs', '--no-bracket-spacing'],
      valued: ['--config', '--ignore-path', '--print-width', '--tab-width', '--trailing-comma'],
    },
    command: (path) => `prettier --stdin-filepath ${path}`,
  },
  {
    ...BIOME,
    name: 'biome',
    kind: 'linter',
    call: /^biome (check|ci|lint)( |$)/,
    hooks: ['biome-check', 'biome-ci', 'biome-lint'],
    offSwitch: /^\/\/ *biome-ignore-all\b/,
    command: 'biome lint --reporter=github --max-diagnostics=none --no-errors-on-unmatched',
    takes: 'files',
    exitCodes: [0, 1],
    read: readGitHubAnnotations,
  },
  {
    ...BIOME,
    name: 'biome format',
    kind: 'formatter',
    call: /^biome (check|ci|format)( |$)/,
    hooks: ['biome-check', 'biome-ci', 'biome-format'],
    command: (path) => `biome format --stdin-file-path ${path}`,
  },
  {
    name: 'tsc',
    kind: 'linter',
    probe: 'tsc --version',
    reads: SCRIPT,
    files: ['tsconfig.json'],
    alsoObeys: ['tsconfig.*.json'],
    call: /^(vue-)?tsc( |$)/,
    offSwitch: /^\/\/ *@ts-nocheck/,
    variants: typeScriptProjects,
    command: 'tsc --noEmit --pretty false',
    takes: 'nothing',
    readsBuildOutput: true,
    exitCodes: [0, 1, 2],
    read: linesLike(TSC_LINE),
  },
  {
    name: 'gofmt',
    kind: 'formatter',
    probe: 'gofmt -h',
    reads: /\.go$/,
    // Go's own tools have no settings, and every module is expected to satisfy them.
    sections: { 'go.mod': 'module' },
    call: /^(gofmt|gofumpt|go fmt)( |$)/,
    command: () => 'gofmt',
  },
  {
    name: 'go vet',
    kind: 'linter',
    probe: 'go version',
    reads: /\.go$/,
    sections: { 'go.mod': 'module' },
    call: /^go vet( |$)/,
    command: 'go vet',
    takes: 'folders',
    exitCodes: [0, 1],
    read: linesLike(COMPILER_LINE, /^vet: /m),
  },
  {
    name: 'rustfmt',
    kind: 'formatter',
    probe: 'rustfmt --version',
    reads: /\.rs$/,
    files: ['{,.}rustfmt.toml'],
    call: /^(rustfmt|cargo( \+\S+)? fmt)( |$)/,
    hooks: ['fmt', 'rustfmt', 'cargo-fmt'],
    variants: rustEdition,
    command: () => 'rustfmt',
  },
  {
    name: 'clippy',
    kind: 'linter',
    probe: 'cargo clippy --version',
    reads: /\.rs$/,
    files: ['{,.}clippy.toml'],
    sections: { 'Cargo.toml': 'lints.clippy|workspace.lints.clippy' },
    call: /^cargo( \+\S+)? clippy( |$)/,
    hooks: ['clippy', 'cargo-clippy'],
    offSwitch: /^#!\[allow\((warnings|clippy::all)\b/,
    // A denied lint would end the run before the crates that depend on this one.
    command: 'cargo clippy --workspace --all-targets --message-format short -- --cap-lints warn',
    takes: 'nothing',
    exitCodes: [0],
    read: linesLike(COMPILER_LINE),
  },
];

const listOfProjects = z.object({
  files: z.tuple([]),
  references: z.array(z.object({ path: z.string() })),
});

/** A tsconfig.json may hold no code of its own, and only refer to those that do. */
async function typeScriptProjects(project: Project, folder: string): Promise<string[]> {
  const settings: unknown = parseJsonc(await project.text(inFolder(folder, 'tsconfig.json')));
  const references = listOfProjects.safeParse(settings).data?.references ?? [{ path: '.' }];
  return references.map(({ path }) => `--project ${quote(path)}`);
}

/** Only Cargo reads the edition from the manifest. */
async function rustEdition(project: Project, folder: string): Promise<string[]> {
  const manifests = project.files.filter((path) => posix.basename(path) === 'Cargo.toml');
  for (const path of [inFolder(folder, 'Cargo.toml'), ...manifests]) {
    const edition = /^edition *= *"(\d+)"/m.exec(await project.text(path))?.[1];
    if (edition) return [`--edition ${edition}`];
  }
  return [''];
}

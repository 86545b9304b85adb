/** The import rules of docs/architecture.md. */

/** A folder of `src/` imports only those below it. */
const FOLDERS = [
  'hosts',
  'app',
  'training',
  'export',
  'local-model',
  'learning',
  'solve',
  'library',
  'testing',
  'code',
  'models',
  'workspace',
  'base',
];

/** The only folder that may import each of these packages. */
const OWNERS = {
  vscode: 'hosts/vscode/extension',
  'vscode-languageclient': 'hosts/vscode/extension',
  'vscode-languageserver': 'hosts/vscode/server',
  '@modelcontextprotocol': 'hosts/mcp',
  openai: 'models',
  '@anthropic-ai': 'models',
  lowdb: 'base/store',
};

const EDITOR = '^src/hosts/vscode';

const rules = [
  { name: 'no-file-cycle', from: {}, to: { circular: true } },
  { name: 'no-folder-cycle', scope: 'folder', from: { path: '^src/' }, to: { circular: true } },
  { name: 'known-folder', from: { pathNot: `^src/(${FOLDERS.join('|')})/` }, to: {} },

  ...FOLDERS.slice(1).map((folder, above) => ({
    name: `${folder}-imports-down`,
    from: { path: `^src/${folder}/` },
    to: { path: `^src/(${FOLDERS.slice(0, above + 1).join('|')})/` },
  })),

  {
    name: 'only-app-knows-local-model',
    from: { pathNot: '^src/(app|local-model)/' },
    to: { path: '^src/local-model/' },
  },

  ...Object.entries(OWNERS).map(([name, folder]) => ({
    name: `${name}-stays-in-its-folder`,
    from: { pathNot: `^src/${folder}/` },
    to: { path: [`^${name}$`, `node_modules/${name}/`, `node_modules/@types/${name}/`] },
  })),

  {
    name: 'editor-speaks-through-protocol',
    from: { path: `${EDITOR}/(extension|webview)/` },
    to: { path: '^src/', pathNot: `${EDITOR}/($1|protocol)/` },
  },
  {
    name: 'protocol-names-only-types',
    from: { path: `${EDITOR}/protocol/` },
    to: { path: '^src/', pathNot: `${EDITOR}/protocol/`, dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'webview-runs-in-a-browser',
    from: { path: `${EDITOR}/(webview|protocol)/` },
    to: { dependencyTypes: ['core'] },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default'],
    },
  },
};

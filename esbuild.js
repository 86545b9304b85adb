const { createHash } = require('node:crypto');
const { readdirSync, readFileSync } = require('node:fs');
const { cp, rm, writeFile } = require('node:fs/promises');
const { join, resolve } = require('node:path');
const v8 = require('node:v8');
const esbuild = require('esbuild');

const outdir = process.env.GRPO_BUILD_DIR ?? 'dist';
const shared = {
  bundle: true,
  minify: true,
  keepNames: true,
  sourcemap: true,
  logLevel: 'warning',
};

/** Only `grpo mcp` loads the MCP bundle, so that no other command waits for the SDK to be parsed. */
const mcpApart = {
  name: 'mcp-apart',
  setup(build) {
    build.onResolve({ filter: /\/mcp\/main$/ }, () => ({ path: './mcp.js', external: true }));
  },
};

/** Only a hosted model needs the price table. */
const pricesApart = {
  name: 'prices-apart',
  setup(build) {
    build.onResolve({ filter: /\/price-table$/ }, () => ({ path: './prices.js', external: true }));
  },
};

/** Only the extension's own `./client`: the client library has a module of that name too. */
const clientApart = {
  name: 'client-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\/client$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './client.js', external: true } : undefined,
    );
  },
};

/** Tree-sitter imports `module` where `require` is a variable of its own, not yet set. */
const moduleRequired = {
  name: 'module-required',
  setup(build) {
    build.onResolve({ filter: /^module$/ }, ({ path }) => ({ path, namespace: 'required' }));
    build.onLoad({ filter: /./, namespace: 'required' }, () => ({
      contents: "module.exports = require('node:module');",
    }));
  },
};

/** What one build has cached in `.grpo/` means nothing to another, whose rules may differ. */
function sourceHash() {
  const names = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'));
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const name of names.sort()) hash.update(readFileSync(join('src', name)));
  return hash.digest('hex');
}

const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  outdir,
  external: ['vscode'],
  plugins: [pricesApart],
  // Several dependencies ship a UMD build that cannot be bundled beside an ES module that can.
  mainFields: ['module', 'main'],
  define: {
    // Dependencies written as ES modules ask for their own address, which CommonJS lacks.
    'import.meta.url': 'moduleUrl',
    'process.env.GRPO_SOURCE_HASH': JSON.stringify(sourceHash()),
  },
  banner: { js: "const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
  entryPoints: {
    server: 'src/hosts/vscode/server/main.ts',
    mcp: 'src/hosts/mcp/main.ts',
    prices: 'src/models/price-table.ts',
    'local-model': 'src/local-model/server/main.ts',
  },
};

/** `cli.js` runs `program.js` as a script, which can require but not import. */
const forCommandLine = {
  ...forNode,
  plugins: [mcpApart, pricesApart, moduleRequired],
  supported: { 'dynamic-import': false },
  entryPoints: {
    cli: 'src/hosts/cli/launch.ts',
    program: 'src/hosts/cli/main.ts',
  },
};

/** The language client is nine tenths of the extension, and activation should not parse it. */
const forExtension = {
  ...forNode,
  plugins: [clientApart],
  supported: { 'dynamic-import': false },
  entryPoints: {
    extension: 'src/hosts/vscode/extension/main.ts',
    client: 'src/hosts/vscode/extension/client.ts',
  },
};

const forWebview = {
  ...shared,
  platform: 'browser',
  target: 'es2023',
  outdir: `${outdir}/webview`,
  loader: { '.ttf': 'file' },
  entryPoints: ['src/hosts/vscode/webview/main.tsx', 'src/hosts/vscode/webview/styles/main.css'],
  entryNames: '[name]',
};

const grammars = ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java', 'bash'];
const treeSitterFiles = ['tree-sitter', ...grammars.map((name) => `tree-sitter-${name}`)].map(
  (name) => [`node_modules/@vscode/tree-sitter-wasm/wasm/${name}.wasm`, `grammars/${name}.wasm`],
);

/** Files that are read at run time and not imported, as [source, name in the output folder]. */
const assets = [['media/sample', 'sample'], ...treeSitterFiles];

/** Compiles all of the program now, so that no command has to. */
async function buildCommandLine() {
  await esbuild.build(forCommandLine);
  const { compileProgram, BYTECODE } = require(resolve(outdir, 'cli.js'));
  v8.setFlagsFromString('--no-lazy');
  const script = compileProgram();
  // V8 takes bytecode only if it was saved under the flags that are in force.
  v8.setFlagsFromString('--lazy');
  await writeFile(BYTECODE, script.createCachedData());
}

async function build() {
  await rm(outdir, { recursive: true, force: true });
  await Promise.all([
    buildCommandLine(),
    esbuild.build(forNode),
    esbuild.build(forExtension),
    esbuild.build(forWebview),
    ...assets.map(([from, to]) => cp(from, `${outdir}/${to}`, { recursive: true })),
  ]);
}

build().catch((error) => {
  console.error(error.message);
  process.exit(1);
});

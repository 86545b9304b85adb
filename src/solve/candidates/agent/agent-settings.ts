/**
 * The files by which a repository names an agent's hooks, plugins, servers and endpoints. At a
 * terminal an agent asks whether to trust them. Without one it does not, and the repository would
 * choose what runs with the user's keys.
 */
import picomatch from 'picomatch';

const SETTINGS = {
  'Any agent': ['.mcp.json'],
  'Claude Code': ['.claude/settings*.json'],
  Codex: ['.codex/{config.toml,hooks.json}', '.codex/rules/**'],
  'Gemini CLI': ['.gemini/{settings.json,.env}', '.gemini/{policies,extensions}/**'],
  Cursor: ['.cursor/{mcp,hooks,cli}.json'],
  Aider: ['.aider.{conf,model.settings}.yml'],
  'Copilot CLI': [
    '.github/{hooks,extensions}/**',
    '.github/copilot/settings*.json',
    '.github/{mcp,lsp}.json',
  ],
  OpenCode: [
    'opencode.{json,jsonc}',
    '.opencode/*.{json,jsonc}',
    '.opencode/{plugin,plugins,tool,tools}/**',
  ],
};

/** An entry with the name of such a folder is a link, through which they would be found as well. */
const FOLDERS = ['.{claude,codex,gemini,cursor,opencode,github}', '.github/copilot'];

const GLOBS = [...Object.values(SETTINGS).flat(), ...FOLDERS].map((glob) => `**/${glob}`);

/** Case is ignored, as it is by the file systems of macOS and Windows. */
const matches = picomatch(GLOBS, { dot: true, nocase: true });

export function isAgentSetting(path: string): boolean {
  return matches(path);
}

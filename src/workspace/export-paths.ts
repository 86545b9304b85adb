/** Where other agents keep their rules, and which of those files are ours. */

const GUIDE =
  /(^|\/)(AGENTS(\.override)?\.md|CLAUDE(\.local)?\.md|GEMINI\.md|\.github\/copilot-instructions\.md|\.(cursor|cline|windsurf)rules)$/;

const IN_RULES_FOLDER =
  /(^|\/)(\.(claude|continue|cursor|windsurf)\/rules|\.github\/instructions|\.clinerules)\/.*\.(mdc?|txt)$/;

/** Not all of `.github/`: a workflow named `grpo-check.yml` is the user's. */
const EXPORTED =
  /(^|\/)(\.(claude|cursor)\/rules|\.(agents|claude)\/skills|\.github\/instructions|\.clinerules)\/(.*\/)?grpo[-.]/;

/** A link may lead an export to a file of any name, but only to one of these kinds. */
export function mayHoldExport(path: string): boolean {
  return /\.(mdc?|txt)$|rules$/i.test(path);
}

/** A file that an export wrote, by its name. A marked block in someone's file is not one. */
export function isExportPath(path: string): boolean {
  return EXPORTED.test(path);
}

/** A file of rules that people wrote for an agent. */
export function isRuleFile(path: string): boolean {
  return (GUIDE.test(path) || IN_RULES_FOLDER.test(path)) && !isExportPath(path);
}

const STOPPED_FOLDER = '.grpo/stopped-exports/';

/** The note that a format, once committed, is no longer exported. */
export function stoppedPath(format: string): string {
  return `${STOPPED_FOLDER}${format}`;
}

export function isStoppedPath(path: string): boolean {
  return path.startsWith(STOPPED_FOLDER) && /^[a-z-]+$/.test(path.slice(STOPPED_FOLDER.length));
}

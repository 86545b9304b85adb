/** Tox and nox run no tests themselves. They start a runner in an environment of their own. */
import { findTool } from '../environments/find-tool';
import { installedSessions, type SessionTool } from '../environments/sessions';
import { findVirtualEnvironment } from '../environments/virtual-environment';
import { inFolder, type Project } from '../project';
import { quote } from '../shell';
import { runnerOfLauncher } from './python';
import { mentionedRunner, sessionToolIn } from './recognise';
import { sourcesOf } from './sources';

/** Only where a script is followed can we keep them from installing, and from hiding our reporter. */
const CAN_FOLLOW = process.platform !== 'win32';

/** The runner that the settings of tox or nox name, if the script starts one of the two. */
export async function runnerOfSessions(
  project: Project,
  folder: string,
  source: string,
): Promise<string | undefined> {
  const tool = CAN_FOLLOW ? sessionToolIn(source) : undefined;
  if (!tool) return undefined;
  // In TOML and in Python, a command is a list of strings.
  const commands = (await settingsOf(project, folder, tool)).replace(/["'],\s*["']/g, ' ');
  const { source: started } = await sourcesOf(project, folder, commands);
  return mentionedRunner(started) ?? runnerOfLauncher(project, folder, started);
}

/** The command for one installed session that holds the tests' runner. No other could run offline. */
export async function sessionCommand(
  project: Project,
  folder: string,
): Promise<string | undefined> {
  const own = await findVirtualEnvironment(project, folder);
  if (own && findTool('pytest', own.programs)) return undefined;

  for (const tool of ['tox', 'nox'] as const) {
    const isInstalled = findTool(tool, own?.programs) ?? findTool(tool, project.env.PATH);
    const runner = isInstalled && (await runnerOfSessions(project, folder, tool));
    if (!runner) continue;

    const sessions = (await installedSessions(project, { folder, tool })).filter(
      ({ programs }) => runner !== 'pytest' || findTool('pytest', programs),
    );
    const name = sessions.find((session) =>
      /^(py(py)?\d*|\d[\d.]+|tests?|unit)(?![a-z])/.test(session.name),
    )?.name;
    if (name && tool === 'tox') return `tox -e ${quote(name)}`;
    // Nox keeps `tests-3.12` in `tests-3-12`, and its parameters come after that.
    if (name) return `nox -s ${quote(name.replace(/-(\d)-(\d+t?).*/, '-$1.$2'))}`;
  }
  return undefined;
}

async function settingsOf(project: Project, folder: string, tool: SessionTool): Promise<string> {
  const read = (name: string): Promise<string> => project.text(inFolder(folder, name));
  if (tool === 'nox') return read('noxfile.py');

  const whole = await Promise.all(['tox.ini', 'tox.toml'].map(read));
  const shared = await Promise.all(['setup.cfg', 'pyproject.toml'].map(read));
  const sections = [...whole, ...shared].flatMap((text) => text.split(/^(?=\[[\w.:"{},-]+\])/m));
  return sections.filter((section) => /^\[(testenv|tool\.tox|env)/.test(section)).join('\n');
}

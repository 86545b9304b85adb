import { Command } from 'commander';
import { version } from '../../../package.json';
import { addAccessCommands } from './commands/access';
import { addAuditCommand } from './commands/audit';
import { addDemoCommand } from './commands/demo';
import { addEpisodeCommands } from './commands/episodes';
import { addExportCommands } from './commands/exports';
import { addHealthCommands } from './commands/health';
import { addInstructionCommands } from './commands/instructions';
import { addLessonCommands } from './commands/lessons';
import { addMcpCommands } from './commands/mcp';
import { addPracticeCommands } from './commands/practice';
import { addRunCommands } from './commands/runs';
import { addSolveCommands } from './commands/solve';
import { addTaskCommands } from './commands/tasks';

export function createProgram(): Command {
  const program = new Command('grpo')
    .description(
      'Tries several solutions, lets your tests judge them, and keeps what worked as lessons.',
    )
    .version(version)
    .option('--json', 'print one JSON value, and ask nothing')
    .option('-C, --root <folder>', 'the workspace (default: found from the current folder)')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  addSolveCommands(program);
  addRunCommands(program);
  addLessonCommands(program);
  addInstructionCommands(program);
  addEpisodeCommands(program);
  addTaskCommands(program);
  addPracticeCommands(program);
  addAuditCommand(program);
  addExportCommands(program);
  addMcpCommands(program);
  addAccessCommands(program);
  addHealthCommands(program);
  addDemoCommand(program);
  return program;
}

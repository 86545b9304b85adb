/** The language server. It hosts the engine, so that the editor never waits on it. */
import { createConnection } from 'vscode-languageserver/node';
import { settingsFromEnvironment } from '../../../app/compose';
import { serveCalls } from './calls';
import { serveLanguage } from './language/language';

const environment = settingsFromEnvironment(process.env);

const connection = createConnection();
const calls = serveCalls(connection, environment, serveLanguage(connection));

connection.onShutdown(calls.stop);

// An editor that dies sends no shutdown, and test processes must not outlive it.
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) {
  process.once(event, () => void calls.stop().finally(() => process.exit(1)));
}

connection.listen();

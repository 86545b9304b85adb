/**
 * A machine with `sandbox-exec`. On macOS that is the real one. On Linux it is a stand-in that has
 * bubblewrap enforce the profile's rules on paths and the network, in their order. That shows what
 * the rules ask for and that all around them works, and not that macOS accepts them.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../src/workspace/process/paths';
import { temporaryFolder } from './repository';
import { withoutBubblewrap } from './stranger';

const TRANSLATE = String.raw`
const { lstatSync, readlinkSync } = require('node:fs');
const args = process.argv.slice(2);
const [profile, ...command] = args.slice(args.indexOf('-p') + 1);
const pathOf = (name) => args.find((one) => one.startsWith(name + '=')).slice(name.length + 1);
const [mounts, sealed] = [[], []];

for (const [, action, operation, name] of profile.matchAll(/^\((\w+) (\S+) .*\(subpath \(param "(\w+)"/gm)) {
  const path = pathOf(name);
  if (action === 'allow') mounts.push(operation === 'file-write*' ? '--bind' : '--ro-bind', path, path);
  else if (lstatSync(path).isFile()) mounts.push('--ro-bind', '/dev/null', path);
  else if (path !== '/dev') mounts.push('--tmpfs', path), sealed.push('--remount-ro', path);
}
const { TMPDIR } = process.env;
const all = [
  ...['--unshare-all', '--cap-drop', 'ALL', ...mounts, '--dev', '/dev', '--proc', '/proc'],
  ...(profile.includes('(allow network-outbound (remote ip))') ? ['--share-net'] : []),
  ...['--symlink', readlinkSync(TMPDIR), TMPDIR, ...sealed],
];
const quoted = (words) => words.map((one) => "'" + one.replaceAll("'", "'\\''") + "'").join(' ');
console.log(quoted(all), process.env.LEAK, quoted(command));
`;

/** `leak` is further options for the stand-in's bubblewrap. */
export function withSeatbelt({ leak = '' } = {}) {
  if (process.platform === 'darwin') return { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR };

  const { PATH } = withoutBubblewrap();
  writeFileSync(join(PATH, 'translate.cjs'), TRANSLATE);
  const script = `#!/bin/sh
    eval "exec ${findProgram('bwrap', process.env)} $(LEAK='${leak}' ${process.execPath} ${PATH}/translate.cjs "$@")"`;
  writeFileSync(join(PATH, 'sandbox-exec'), script, { mode: 0o755 });
  return { PATH, TMPDIR: temporaryFolder('tmp') };
}

/** Puts the real `go` and `mvn` behind scripts that spare each new slot a slow start. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../../src/testing/shell';
import { findProgram } from '../../src/workspace/process/paths';
import { PROJECTS } from './projects';
import { temporaryFolder, writeFiles } from './repository';
import { QUICK_TOOLCHAINS } from './toolchains';

/** A sandbox shows the `lib` beside a `bin` that is on PATH. */
const GO_BUILDS = join(QUICK_TOOLCHAINS, 'lib', 'go-build');

/** No run lasts long enough to repay the JVM's optimising compiler. */
const FIRST_TIER = '-XX:TieredStopAtLevel=1';
const JVM_FLAGS = `${FIRST_TIER} -XX:CompileThresholdScaling=4 -XX:+UseSerialGC`;

function putBefore(program: string, line: string) {
  const script = `#!/bin/sh\n${line}\nexec ${quote(findProgram(program, process.env)!)} "$@"\n`;
  writeFileSync(join(QUICK_TOOLCHAINS, 'bin', program), script, { mode: 0o755 });
}

/** Go compiles its standard library for each empty cache, which takes half a minute. */
function buildGoLibrary() {
  const { files, source, buggy, fixed } = PROJECTS.go;
  const cwd = temporaryFolder('go');
  writeFiles(cwd, { ...files, [source]: files[source].replace(buggy, fixed) });
  execFileSync('go', ['test', './...'], { cwd, env: { ...process.env, GOCACHE: GO_BUILDS } });
}

export function prepareQuickToolchains() {
  mkdirSync(join(QUICK_TOOLCHAINS, 'bin'), { recursive: true });
  buildGoLibrary();
  putBefore('go', `[ -e "\${GOCACHE:-/}" ] || cp -R ${quote(GO_BUILDS)} "$GOCACHE"`);
  putBefore('mvn', `export MAVEN_OPTS="$MAVEN_OPTS ${JVM_FLAGS} -DargLine=${FIRST_TIER}"`);
}

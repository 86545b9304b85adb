#!/usr/bin/env node
/**
 * Starts `main.ts` from the bytecode that the build saved, which halves the wait for a command.
 * Another version of Node ignores the bytecode, and the extension's package has none.
 */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

const PROGRAM = join(__dirname, 'program.js');
export const BYTECODE = join(__dirname, 'program.bytecode');

type Program = (require: NodeJS.Require, filename: string, folder: string) => void;

export function compileProgram(): Script {
  const source = `(function (require, __filename, __dirname) {${readFileSync(PROGRAM, 'utf8')}\n})`;
  const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
  return new Script(source, { filename: PROGRAM, cachedData });
}

if (require.main === module) {
  const program = compileProgram().runInThisContext() as Program;
  program(createRequire(PROGRAM), PROGRAM, __dirname);
}

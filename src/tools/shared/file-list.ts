import path from 'node:path';

import { isFile } from '../../lib/fs/files.ts';
import { filesWithin, splitArgs } from '../../lib/process/operands.ts';
import { UserError } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import type { AdapterDefinition, Invocation, PerFile, Scope } from '../adapter.ts';
import { withArgs } from './arguments.ts';
import { wholeLines } from './parsing.ts';
import { asOperand } from './reads.ts';

interface FileKind {
  /** What the files are called in a message, such as `shell scripts`. */
  readonly noun: string;
  /** The tool's flags that take no separate value. */
  readonly switches: RegExp;
  select(scope: Scope): readonly string[];
}

export interface FileList {
  readonly run: NonNullable<AdapterDefinition['run']>;
  readonly narrow: PerFile['args'];
  /** Gives the check's flags, followed by every file that it covers. */
  argsOf(invocation: Invocation): string[];
}

/**
 * For a tool that must be told each file, or that would walk into ignored directories. It gets the scope's files of
 * its kind. Paths and globs among the arguments narrow those, and a file named in full counts whatever its kind.
 */
export function fileList(kind: FileKind): FileList {
  function covered(invocation: Invocation): { flags: readonly string[]; files: string[] } {
    const { flags, operands } = splitArgs(invocation.args, kind.switches);
    const exists = (file: string): boolean => isFile(path.resolve(invocation.cwd, file));
    const ofKind = kind.select(invocation).filter(exists);
    if (operands.length === 0) return { flags, files: ofKind };
    const named = operands.filter(exists).map((file) => path.posix.normalize(file));
    const patterns = operands.filter((operand) => !exists(operand));
    return { flags, files: [...new Set([...named, ...filesWithin(patterns, ofKind)])] };
  }

  return {
    argsOf(invocation) {
      const { flags, files } = covered(invocation);
      return [...flags, ...files.map(asOperand)];
    },
    run(context, argv) {
      const { flags, files } = covered(context);
      if (files.length === 0) {
        throw new UserError(`found no ${kind.noun} to check. Correct the check's "args", or set it to false.`);
      }
      return context.exec(withArgs(argv, context, [...flags, ...files.map(asOperand)]));
    },
    narrow(changed, invocation) {
      const { flags, files } = covered(invocation);
      const wanted = new Set(changed);
      const reached = files.filter((file) => wanted.has(file));
      return reached.length === 0 ? 'none' : [...flags, ...reached.map(asOperand)];
    },
  };
}

export function unformatted(file: string): Finding {
  return { file, line: null, rule: 'format', message: 'not formatted', gates: true };
}

/** Parses the output of a formatter that prints the name of each file that it would change. */
export function listedAsUnformatted(text: string): Finding[] {
  const files = wholeLines(text);
  if (files.includes('')) throw new Error('a line names no file');
  return files.map(unformatted);
}

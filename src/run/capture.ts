import fs from 'node:fs';
import path from 'node:path';

import { statOf } from '../lib/fs/files.ts';
import type { Adapter } from '../tools/adapter.ts';

const EXCERPT_BYTES = 4096;

type OutputStream = Adapter['output']['from'];

/** A tool's output while it runs. It goes straight to files, which become artifacts only once they are whole. */
export class Capture {
  readonly stdoutFd: number;
  readonly stderrFd: number;
  readonly directory: string;

  constructor(workDir: string) {
    fs.mkdirSync(workDir, { recursive: true });
    this.directory = fs.mkdtempSync(path.join(workDir, 'check-'));
    this.stdoutFd = fs.openSync(this.pathOf('stdout'), 'a');
    this.stderrFd = fs.openSync(this.pathOf('stderr'), 'a');
  }

  pathOf(source: OutputStream): string {
    return path.join(this.directory, source === 'file' ? 'report.json' : source);
  }

  sizeOf(source: OutputStream): number {
    return statOf(this.pathOf(source))?.size ?? 0;
  }

  read(source: OutputStream): string {
    return this.sizeOf(source) === 0 ? '' : new TextDecoder().decode(fs.readFileSync(this.pathOf(source)));
  }

  /** Returns the end of one stream, cut at the start of a line. */
  tail(source: OutputStream): string {
    const size = this.sizeOf(source);
    const bytes = Buffer.alloc(Math.min(size, EXCERPT_BYTES));
    if (size === 0) return '';
    const descriptor = fs.openSync(this.pathOf(source), 'r');
    fs.readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
    fs.closeSync(descriptor);
    const text = bytes.toString().trimEnd();
    return size > bytes.length ? text.slice(text.indexOf('\n') + 1) : text;
  }

  /** Moves the output into `outDir`, and returns the artifacts' names, the main one first. */
  publish(outDir: string, stem: string, { from, format }: Adapter['output']): string[] {
    const nameOf = (source: OutputStream): string =>
      source === from && format !== 'text' ? `${stem}.${format}` : `${stem}.${source}.txt`;
    const sources = [...new Set<OutputStream>([from, 'stdout', 'stderr'])].filter(
      (source) => source !== 'file' || format !== 'text',
    );
    const filled = sources.filter((source) => this.sizeOf(source) > 0);
    fs.mkdirSync(path.dirname(path.join(outDir, stem)), { recursive: true });
    // A tool that prints nothing still leaves one empty artifact.
    const textSources = filled.length === 0 ? sources.slice(0, 1) : filled;
    const kept = format === 'text' ? textSources : [...new Set([from, ...filled])];
    return kept
      .filter((source) => statOf(this.pathOf(source)))
      .map((source) => {
        fs.renameSync(this.pathOf(source), path.join(outDir, nameOf(source)));
        return nameOf(source);
      });
  }

  dispose(): void {
    fs.closeSync(this.stdoutFd);
    fs.closeSync(this.stderrFd);
    fs.rmSync(this.directory, { recursive: true, force: true });
  }
}

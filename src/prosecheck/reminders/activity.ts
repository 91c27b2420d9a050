import fs from 'node:fs';

import type { HookInput } from '../../agents/hooks/input.ts';
import { isFile } from '../../lib/fs/files.ts';
import { splitLines, truncate } from '../../lib/text.ts';
import { parsedJson, stringAt, valueAt } from '../../lib/unknown.ts';

const TAIL_BYTES = 2 * 1024 * 1024;
const MAX_ENTRY_LENGTH = 4000;

function tailOf(file: string): string {
  const descriptor = fs.openSync(file, 'r');
  try {
    const { size } = fs.fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    fs.readSync(descriptor, tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    fs.closeSync(descriptor);
  }
}

const describeCall = (tool: string | undefined, input: unknown): string => `called ${tool} ${JSON.stringify(input)}`;

function describeContent(content: unknown): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(describeContent).filter(Boolean).join('\n');
  const type = stringAt(content, 'type');
  if (type === 'tool_use') return describeCall(stringAt(content, 'name'), valueAt(content, 'input'));
  if (type === 'tool_result') return `tool result: ${describeContent(valueAt(content, 'content'))}`;
  return stringAt(content, 'text') ?? '';
}

function entriesOf(transcript: string | undefined): string[] {
  return splitLines(transcript && isFile(transcript) ? tailOf(transcript) : '').flatMap((line) => {
    const message = valueAt(parsedJson(line), 'message');
    const text = describeContent(valueAt(message, 'content'));
    return text === '' ? [] : [`${stringAt(message, 'role')}: ${text}`];
  });
}

/** The conversation's latest entries, oldest first. */
export function recentActivity({ raw, transcript, tool, toolInput }: HookInput): string[] {
  const subagent = stringAt(raw, 'agent_id');
  const ownTranscript = subagent ? transcript?.replace(/\.jsonl$/, `/subagents/agent-${subagent}.jsonl`) : transcript;
  const entries = entriesOf(ownTranscript);
  // The client writes its transcript a moment late, so the call that fired the hook may be missing.
  const call = describeCall(tool, toolInput);
  const all = entries.at(-1)?.endsWith(call) ? entries : [...entries, `assistant: ${call}`];
  return all.map((entry) => truncate(entry, MAX_ENTRY_LENGTH));
}

import type { HarnessName } from '../names.ts';
import { claude } from './claude.ts';
import type { Client } from './client.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';

export const CLIENTS: Readonly<Record<HarnessName, Client>> = { claude, cursor, codex, gemini, copilot };

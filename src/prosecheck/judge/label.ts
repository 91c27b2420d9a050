import type { Style } from '../../report/terminal/style.ts';
import { isVerdict, type Judgement } from './verdict.ts';

export function labelOf(judgement: Judgement, style: Style): string {
  if (!isVerdict(judgement)) return style.red('DROP');
  return { pass: style.green, warn: style.yellow, fail: style.red }[judgement.status](judgement.status.toUpperCase());
}

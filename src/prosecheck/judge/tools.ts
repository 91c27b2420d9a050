import type { Settings } from '../settings.ts';

const READING_TOOLS = ['Read', 'Grep', 'Glob'];

/** A team's lead has this one whatever the settings say. `Task` is its earlier name. */
const DELEGATING_TOOLS = ['Agent', 'Task'];

/** The settings can only take tools away. `Read` stays, since a long diff reaches the judge as a file. */
export function toolsFor({ claudeCode: { tools } }: Settings, isTeam: boolean): string[] {
  const reading = READING_TOOLS.filter((tool) => tool === 'Read' || tools.length === 0 || tools.includes(tool));
  return isTeam ? [...reading, 'Agent'] : reading;
}

/** Names the settings that are not obeyed, because they would run a command or let the judge do more than read. */
export function ignoredSettings({ postRun, claudeCode }: Settings): string[] {
  const known = new Set([...READING_TOOLS, ...DELEGATING_TOOLS]);
  const beyondReading = (['tools', 'allowedTools'] as const).flatMap((key) => {
    const others = claudeCode[key].filter((tool) => !known.has(tool));
    return others.length > 0 ? [`${others.join(', ')} in "claudeCode.${key}"`] : [];
  });
  return [
    ...(postRun.length > 0 ? ['"postRun"'] : []),
    ...(claudeCode.additionalArgs.length > 0 ? ['"claudeCode.additionalArgs"'] : []),
    ...beyondReading,
  ];
}

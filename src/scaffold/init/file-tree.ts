import type { FileChange } from '../../model/creation.ts';

interface TreeNode {
  readonly names: readonly string[];
  readonly action: FileChange['action'];
}

const ACTION_LABELS = { create: '', update: ' (added to)', keep: ' (kept)', delete: ' (removed)' };

function branches(entries: readonly TreeNode[], indent: string): string[] {
  const groups = [...Map.groupBy(entries, ({ names }) => names[0])];
  return groups.flatMap(([name, children], index) => {
    const [joint, rail] = index === groups.length - 1 ? ['└── ', '    '] : ['├── ', '│   '];
    const file = children.find(({ names }) => names.length === 1);
    if (file) return [`${indent}${joint}${name}${ACTION_LABELS[file.action]}`];
    const inner = children.map(({ names, action }) => ({ names: names.slice(1), action }));
    return [`${indent}${joint}${name}/`, ...branches(inner, indent + rail)];
  });
}

/** Draws the files as a tree under `title`. */
export function treeOf(title: string, files: readonly FileChange[]): string {
  const entries = files.map(({ path, action }) => ({ names: path.split('/'), action }));
  return `${[title, ...branches(entries, '')].join('\n')}\n`;
}

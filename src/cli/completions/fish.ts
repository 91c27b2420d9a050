import type { CommandNode, CompletionValues } from './model.ts';

const quoted = (text: string): string => `'${text.replaceAll(/[\\']/g, String.raw`\$&`)}'`;

function argumentsFor(name: string, values: CompletionValues): string {
  if (!('words' in values))
    return { text: '', files: ' -F', directories: " -a '(__fish_complete_directories)'" }[values.kind];
  const words = values.words.join(' ');
  return ` -a ${quoted(values.kind === 'list' ? `(__${name}_list ${words})` : words)}`;
}

function linesFor(name: string, { words, subcommands, options, operands }: CommandNode): string[] {
  const complete = `complete -c ${name} -n ${quoted(`test (__${name}_place) = /${words.join('/')}`)}`;
  const isNext = `-n 'test (count (commandline -opc)) = ${words.length + 1}'`;
  return [
    ...subcommands.map(({ word, summary }) => `${complete} ${isNext} -a ${word} -d ${quoted(summary)}`),
    ...options.map(({ flag, help, values }) => {
      const value = values ? ` ${values.kind === 'files' ? '-r' : '-x'}${argumentsFor(name, values)}` : '';
      return `${complete} -l ${flag.slice(2)}${value} -d ${quoted(help)}`;
    }),
    ...(operands.kind === 'text' ? [] : [complete + argumentsFor(name, operands)]),
  ];
}

export function fishScript(name: string, nodes: readonly CommandNode[]): string {
  const cases = nodes.map(
    ({ words }) =>
      `        case '${words.map((word) => `/${word}`).join('')}/*'\n            echo /${words.join('/')}\n`,
  );
  return `function __${name}_place
    set -l typed (commandline -opc)
    switch (string join / -- '' $typed[2..] '')
${cases.join('')}    end
end
function __${name}_list
    set -l before (commandline -ct | string replace -r -- '^--[^=]*=' '' | string replace -r -- '[^,]*$' '')
    printf '%s\\n' "$before"$argv
end
complete -c ${name} -e
complete -c ${name} -f
${nodes.flatMap((node) => linesFor(name, node)).join('\n')}
`;
}

import { shellWord } from '../../lib/text.ts';
import type { CommandNode, CompletionValues } from './model.ts';

function assignmentsFor(values: CompletionValues): string {
  return `kind=${values.kind}${'words' in values ? ` words=${shellWord(values.words.join(' '))}` : ''}`;
}

function branchFor({ words, subcommands, options, operands }: CommandNode): string {
  const typed = shellWord(` ${words.map((word) => `${word} `).join('')}`);
  const next = subcommands.map(({ word }) => word).join(' ');
  const flags = shellWord(options.map(({ flag }) => flag).join(' '));
  const commandsLine = next && `\n      ((COMP_CWORD == ${words.length + 1})) && commands=${shellWord(next)}`;
  const valueCases = options.map(({ flag, values }) =>
    values ? `        ${flag}) ${assignmentsFor(values)} flags= ;;\n` : '',
  );
  return `    ${typed}*)
      flags=${flags}${commandsLine}
      case $previous in
${valueCases.join('')}        *) ${assignmentsFor(operands)} ;;
      esac
      ;;
`;
}

/** The script keeps to bash 3.2, which macOS ships, and needs no bash-completion package. */
export function bashScript(name: string, nodes: readonly CommandNode[]): string {
  return `# shellcheck shell=bash disable=SC2207,SC1007
_${name}() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]} kind words flags commands before
  # Bash splits --flag=value into three words.
  if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous=\${COMP_WORDS[COMP_CWORD - 2]}; fi
  case " \${COMP_WORDS[*]:1:COMP_CWORD-1} " in
${nodes.map(branchFor).join('')}  esac
  if [[ $current == -* ]]; then kind=words words=$flags commands=; fi
  if [[ $kind == list && $current == *,* ]]; then before=\${current%,*}, current=\${current##*,}; fi
  case $kind in
    files | directories)
      local IFS=$'\\n'
      compopt -o filenames 2>/dev/null
      COMPREPLY=($(compgen "-\${kind:0:1}" -- "$current"))
      ;;
    *) COMPREPLY=($(compgen -P "$before" -W "$commands $words" -- "$current")) ;;
  esac
}
complete -F _${name} ${name}
`;
}

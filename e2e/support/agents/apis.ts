import type { Api } from './model.ts';

export const ANTHROPIC: Api = {
  route: /\/v1\/messages$/,
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  write: (file, content) => ({ tool: 'Write', input: { file_path: file, content } }),
  encode(answer, id) {
    const blocks =
      typeof answer === 'string'
        ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: answer } }]
        : answer.map(({ tool, input }, index) => ({
            start: { type: 'tool_use', id: `${id}_${index}`, name: tool, input: {} },
            delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          }));
    const usage = { input_tokens: 10, output_tokens: 10 };
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage } },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: 'content_block_start', index, content_block: start },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: typeof answer === 'string' ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const RESPONSES: Api = {
  route: /\/responses$/,
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, login: false, yield_time_ms: 120_000 } }),
  write: (file, content) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${file}\n${content.trimEnd().replaceAll(/^/gm, '+')}\n*** End Patch\n`,
  }),
  encode(answer, id) {
    const items =
      typeof answer === 'string'
        ? [{ type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: answer }] }]
        : answer.map(({ tool: name, input }, index) =>
            typeof input === 'string'
              ? { type: 'custom_tool_call', call_id: `${id}_${index}`, name, input }
              : { type: 'function_call', call_id: `${id}_${index}`, name, arguments: JSON.stringify(input) },
          );
    const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };
    return [
      { type: 'response.created', response: { id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

export const GEMINI: Api = {
  route: /:streamGenerateContent$/,
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  write: (file, content) => ({ tool: 'write_file', input: { file_path: file, content } }),
  encode(answer) {
    const parts =
      typeof answer === 'string'
        ? [{ text: answer }]
        : answer.map(({ tool, input }) => ({ functionCall: { name: tool, args: input } }));
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 };
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }], usageMetadata }];
  },
};

export const CHAT_COMPLETIONS: Api = {
  route: /\/chat\/completions$/,
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  write: (file, content) => ({ tool: 'create', input: { path: file, file_text: content } }),
  encode(answer, id) {
    const delta =
      typeof answer === 'string'
        ? { content: answer }
        : {
            tool_calls: answer.map(({ tool, input }, index) => ({
              index,
              id: `${id}_${index}`,
              type: 'function',
              function: { name: tool, arguments: JSON.stringify(input) },
            })),
          };
    const chunk = { id, object: 'chat.completion.chunk', created: 0, model: 'mock' };
    const finish = { index: 0, delta: {}, finish_reason: typeof answer === 'string' ? 'stop' : 'tool_calls' };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] },
      { ...chunk, choices: [finish], usage: { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 } },
    ];
  },
};

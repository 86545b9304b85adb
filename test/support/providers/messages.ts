/** Anthropic's Messages, for a Claude 5 model. */
import { digest, type Block, type Charge } from './cache';
import { halves, refuseIf, type Route, type Turn } from './route';

const listOf = (content = []) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function blocksOf(role: string, content): Block[] {
  return listOf(content).map(({ cache_control, ...block }) => ({
    text: role + JSON.stringify(block),
    breakpoint: cache_control?.type === 'ephemeral',
  }));
}

/** Thinking is bound to all that came before it. */
const signatureAfter = (blocks: Block[]) => digest(blocks.map(({ text }) => text));

export const messages: Route = (body, headers) => {
  refuseIf(!headers['x-api-key'], 'x-api-key header is required', 401);
  refuseIf(!headers['anthropic-version'], 'anthropic-version: header is required');
  refuseIf(!body.max_tokens, 'max_tokens: Field required');
  refuseIf((body.temperature ?? 1) !== 1, '`temperature` is deprecated for this model.');
  refuseIf('seed' in body, 'seed: Extra inputs are not permitted');
  refuseIf(
    body.tools?.some((tool) => !tool.input_schema),
    'tools.0.custom.input_schema: Field required',
  );
  refuseIf(
    body.messages.at(-1).role !== 'user',
    'This model does not support assistant message prefill.',
  );

  const blocks = [...blocksOf('tool', body.tools), ...blocksOf('system', body.system)];
  for (const [index, message] of body.messages.entries()) {
    check(message, body.messages[index + 1], signatureAfter(blocks));
    blocks.push(...blocksOf(message.role, message.content));
  }
  const marks = blocks.filter(({ breakpoint }) => breakpoint).length;
  refuseIf(marks > 4, 'A maximum of 4 blocks with cache_control may be provided.');

  const all = body.messages.flatMap(({ content }) => listOf(content));
  return {
    blocks,
    scope: body.model,
    lookBack: 20,
    outputLimit: body.max_tokens,
    tools: body.tools?.map(({ name }) => name) ?? [],
    step: body.messages.filter(({ role }) => role === 'assistant').length,
    results: all.filter(({ type }) => type === 'tool_result').map(({ content }) => content),
    events: (turn, charge) => events(turn, charge, signatureAfter(blocks)),
  };
};

function check({ role, content }, next, signature: string) {
  const blocks = listOf(content);
  refuseIf(!['user', 'assistant'].includes(role), `messages: Unexpected role "${role}".`);
  refuseIf(blocks.length === 0, 'messages: all messages must have non-empty content');
  refuseIf(
    blocks.some(({ text }) => text?.trim() === ''),
    'messages: text content blocks must be non-empty',
  );
  if (role === 'user') return;

  const calls = blocks.filter(({ type }) => type === 'tool_use');
  const [first, second] = blocks;
  const thinks = first.type === 'thinking';
  refuseIf(
    calls.length > 0 && !thinks,
    'Expected `thinking` or `redacted_thinking`, but found `tool_use`.',
  );
  refuseIf(thinks && first.signature !== signature, 'Invalid `signature` in `thinking` block');
  refuseIf(
    thinks && (first.thinking !== '' || second?.data !== signature),
    '`thinking` or `redacted_thinking` blocks cannot be modified.',
  );

  const answered = listOf(next?.content)
    .slice(0, calls.length)
    .map((block) => block.tool_use_id);
  refuseIf(
    calls.some(({ id }) => !answered.includes(id)),
    '`tool_use` ids were found without `tool_result` blocks immediately after',
  );
}

function events({ text, calls, outputTokens, cutOff }: Turn, charge: Charge, signature: string) {
  const blocks: [object, object[]][] = [
    [{ type: 'thinking', thinking: '', signature: '' }, [{ type: 'signature_delta', signature }]],
    [{ type: 'redacted_thinking', data: signature }, []],
    [{ type: 'text', text: '' }, halves(text).map((half) => ({ type: 'text_delta', text: half }))],
    ...calls.map(({ id, name, arguments: written }): [object, object[]] => [
      { type: 'tool_use', id, name, input: {} },
      halves(written).map((half) => ({ type: 'input_json_delta', partial_json: half })),
    ]),
  ];
  const usage = {
    input_tokens: charge.input - charge.cached - charge.written,
    cache_read_input_tokens: charge.cached,
    cache_creation_input_tokens: charge.written,
    output_tokens: 1,
  };
  const ending = calls.length > 0 ? 'tool_use' : 'end_turn';
  return [
    {
      type: 'message_start',
      message: { id: 'msg_1', type: 'message', role: 'assistant', content: [], usage },
    },
    { type: 'ping' },
    ...blocks.flatMap(([block, deltas], index) => [
      { type: 'content_block_start', index, content_block: block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: cutOff ? 'max_tokens' : ending },
      usage: { output_tokens: outputTokens },
    },
    { type: 'message_stop' },
  ];
}

/** OpenAI's Responses, for a model from gpt-5.6 on, with nothing stored. */
import { randomUUID } from 'node:crypto';
import { digest, type Charge } from './cache';
import { halves, refuseIf, type Route, type Turn } from './route';

const withoutMarks = (key: string, value: unknown) =>
  key === 'prompt_cache_breakpoint' ? undefined : value;

export const responses: Route = (body) => {
  for (const name of ['temperature', 'seed', 'stop', 'max_tokens', 'messages'])
    refuseIf(name in body, `Unsupported parameter: '${name}' is not supported with this model.`);
  refuseIf(
    body.max_output_tokens < 16,
    "Invalid 'max_output_tokens': integer below minimum value.",
  );
  refuseIf(
    body.tools?.some(({ name }) => !name),
    "Missing required parameter: 'tools[0].name'.",
  );
  checkItems(body.input);

  const ofType = (type: string) => body.input.filter((item) => item.type === type);
  const blocks = [...(body.tools ?? []), ...body.input].map((item) => ({
    text: JSON.stringify(item, withoutMarks),
    breakpoint:
      item === body.input.at(-1) ||
      item.content?.at(-1)?.prompt_cache_breakpoint?.mode === 'explicit',
  }));
  return {
    blocks,
    // Without a key, requests are spread over machines that share no cache.
    scope: [body.model, body.prompt_cache_key ?? randomUUID()],
    outputLimit: body.max_output_tokens,
    tools: body.tools?.map(({ name }) => name) ?? [],
    step: ofType('reasoning').length,
    results: ofType('function_call_output').map(({ output }) => output),
    opening: [{ type: 'response.created', response: { status: 'in_progress', output: [] } }],
    events,
  };
};

function checkItems(input) {
  const has = (type: string, call_id: string) =>
    input.some((item) => item.type === type && item.call_id === call_id);
  let reasoning: string | undefined;
  for (const [index, item] of input.entries()) {
    const { type, id, call_id } = item;
    if (type === 'reasoning') {
      reasoning = id;
      refuseIf(
        item.encrypted_content !== digest(id),
        `The encrypted content for item ${id} could not be verified.`,
      );
      refuseIf(
        !input[index + 1]?.id,
        `Item '${id}' of type 'reasoning' was provided without its required following item.`,
      );
    } else if (id) {
      refuseIf(
        !reasoning || !id.endsWith(reasoning),
        `Item '${id}' of type '${type}' was provided without its required 'reasoning' item.`,
      );
    }
    refuseIf(
      type === 'function_call' && !has('function_call_output', call_id),
      `No tool output found for function call ${call_id}.`,
    );
    refuseIf(
      type === 'function_call_output' && !has('function_call', call_id),
      `No tool call found for function call output with call_id ${call_id}.`,
    );
  }
}

function events({ text, calls, outputTokens, cutOff }: Turn, charge: Charge) {
  const id = `rs_${randomUUID()}`;
  const content = [{ type: 'output_text', text, annotations: [] }];
  const phase = calls.length > 0 ? 'commentary' : 'final_answer';
  const output = [
    { type: 'reasoning', id, summary: [], encrypted_content: digest(id) },
    ...(text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', phase, content }] : []),
    ...calls.map((call, index) => ({
      ...call,
      type: 'function_call',
      id: `fc_${index}_${id}`,
      call_id: call.id,
    })),
  ];
  const deltasOf = (item) =>
    item.type === 'message'
      ? halves(text).map((delta) => ({ type: 'response.output_text.delta', delta }))
      : halves(item.arguments ?? '')
          .filter(Boolean)
          .map((delta) => ({ type: 'response.function_call_arguments.delta', delta }));
  const status = cutOff ? 'incomplete' : 'completed';
  const usage = {
    input_tokens: charge.input,
    input_tokens_details: { cached_tokens: charge.cached, cache_write_tokens: charge.written },
    output_tokens: outputTokens,
  };
  const details = cutOff ? { reason: 'max_output_tokens' } : null;
  return [
    ...output.flatMap((item, output_index) => [
      { type: 'response.output_item.added', output_index, item: { type: item.type, id: item.id } },
      ...deltasOf(item),
      { type: 'response.output_item.done', output_index, item },
    ]),
    {
      type: `response.${status}`,
      response: { status, error: null, incomplete_details: details, output, usage },
    },
  ];
}

/** Chat Completions, as the provider of the model that is asked for speaks it. */
import { digest, type Charge } from './cache';
import { halves, refuseIf, type Route, type Turn } from './route';

interface Accent {
  serves: RegExp;
  check?(body): void;
  /** Checks an earlier turn that called tools. */
  checkTurn?(message, signature: string): void;
  /** The deltas of its reasoning and of its calls. */
  deltas(calls: Turn['calls'], signature: string): object[];
  usage(charge: Charge): object;
  cachesOnlyMarks?: boolean;
}

const inPieces = (calls: Turn['calls']) =>
  calls.flatMap(({ id, name, arguments: written }, index) => [
    { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
    ...halves(written).map((half) => ({ tool_calls: [{ index, function: { arguments: half } }] })),
  ]);

const cacheDetails = ({ cached, written }: Charge) => ({
  prompt_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
});

/** What OpenRouter's mock charges for a reply, in dollars. */
export const REPORTED_COST = 0.0125;

const ACCENTS: Accent[] = [
  {
    serves: /^gpt-/,
    check(body) {
      refuseIf(
        body.model.endsWith('-codex'),
        'This model is only supported in v1/responses and not in v1/chat/completions.',
        404,
      );
      refuseIf(
        'max_tokens' in body,
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      );
      refuseIf(
        (body.temperature ?? 1) !== 1,
        "Unsupported value: 'temperature' does not support this value with this model.",
      );
      refuseIf(
        body.tools && body.reasoning_effort !== 'none',
        `Function tools with reasoning_effort are not supported for ${body.model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
      );
    },
    deltas: inPieces,
    usage: cacheDetails,
  },
  {
    serves: /^gemini-/,
    check: (body) =>
      refuseIf(
        'seed' in body,
        'Invalid JSON payload received. Unknown name "seed": Cannot find field.',
      ),
    checkTurn: ({ tool_calls: [first] }, signature) =>
      refuseIf(
        first.extra_content?.google?.thought_signature !== signature,
        'Function call is missing a thought_signature in functionCall parts.',
      ),
    // Each call comes whole, with no index of its own, and only the first is signed.
    deltas: (calls, signature) =>
      calls.map(({ id, ...call }, index) => {
        const extra = index === 0 ? { google: { thought_signature: signature } } : undefined;
        return {
          tool_calls: [{ index: 0, id, type: 'function', function: call, extra_content: extra }],
        };
      }),
    usage: ({ cached }) => ({ prompt_tokens_details: { cached_tokens: cached } }),
  },
  {
    serves: /^deepseek-/,
    checkTurn: (message, signature) =>
      refuseIf(
        message.reasoning_content !== signature,
        'The `reasoning_content` in the thinking mode must be passed back to the API.',
      ),
    deltas: (calls, signature) => [
      ...halves(signature).map((half) => ({ reasoning_content: half })),
      ...inPieces(calls),
    ],
    usage: ({ cached }) => ({ prompt_cache_hit_tokens: cached }),
  },
  {
    serves: /^anthropic\//,
    checkTurn({ reasoning_details: details = [] }, signature) {
      const isWhole =
        details.length === 1 &&
        details[0].text === 'Let me see.' &&
        details[0].signature === signature;
      refuseIf(!isWhole, 'Invalid `signature` in `thinking` block');
    },
    deltas: (calls, signature) => [
      ...[...halves('Let me see.').map((text) => ({ text })), { signature }].map((piece) => ({
        reasoning_details: [
          { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1', ...piece },
        ],
      })),
      ...inPieces(calls),
    ],
    usage: (charge) => ({ ...cacheDetails(charge), cost: REPORTED_COST }),
    cachesOnlyMarks: true,
  },
];

const partsOf = (content) => (Array.isArray(content) ? content : [{ text: content ?? '' }]);

export const chat: Route = (body) => {
  const accent = ACCENTS.find(({ serves }) => serves.test(body.model));
  refuseIf(!accent, `The model \`${body.model}\` does not exist.`, 404);
  accent.check?.(body);
  checkMessages(body.messages, accent);

  const blocks = [{ role: 'tools', tools: body.tools }, ...body.messages].flatMap(
    ({ content, ...fields }) =>
      partsOf(content).map((part) => ({
        text: JSON.stringify(fields) + part.text,
        breakpoint: Boolean(part.cache_control),
      })),
  );
  if (!accent.cachesOnlyMarks) blocks.at(-1).breakpoint = true;
  const ofRole = (role: string) => body.messages.filter((message) => message.role === role);
  return {
    blocks,
    scope: body.model,
    lookBack: accent.cachesOnlyMarks ? 20 : undefined,
    outputLimit: body.max_tokens ?? body.max_completion_tokens,
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    step: ofRole('assistant').length,
    results: ofRole('tool').map(({ content }) => partsOf(content)[0].text),
    events({ text, calls, outputTokens, cutOff }, charge) {
      const deltas = [
        ...halves(text).map((content) => ({ content })),
        ...accent.deltas(calls, digest(calls[0]?.id)),
      ];
      const ending = calls.length > 0 ? 'tool_calls' : 'stop';
      const usage = {
        prompt_tokens: charge.input,
        completion_tokens: outputTokens,
        ...accent.usage(charge),
      };
      return [
        ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
        { choices: [{ index: 0, delta: {}, finish_reason: cutOff ? 'length' : ending }] },
        { choices: [], usage },
      ];
    },
  };
};

function checkMessages(messages, accent: Accent) {
  for (const [index, message] of messages.entries()) {
    const later = messages.slice(index + 1);
    refuseIf(
      message.role !== 'tool' && later[0]?.role === message.role,
      'Conversation roles must alternate user/assistant/user/assistant/...',
    );
    const calls = message.tool_calls;
    if (!calls) continue;
    accent.checkTurn?.(message, digest(calls[0].id));
    const answered = later.slice(0, calls.length).map((one) => one.tool_call_id);
    refuseIf(
      calls.some(({ id }) => !answered.includes(id)),
      "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.",
    );
  }
}

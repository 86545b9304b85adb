/** What endpoints say and what they mean by it. Each pattern stands beside a message it matches. */

export interface Quirk {
  readonly pattern: RegExp;
  readonly example: string;
}

export const WRONG_KEY: readonly Quirk[] = [
  // OpenAI
  { pattern: /incorrect api key/i, example: 'Incorrect API key provided: sk-abc***xyz.' },
  // Gemini, with HTTP 400
  { pattern: /pass a valid api key/i, example: 'API key not valid. Please pass a valid API key.' },
  // llama.cpp
  { pattern: /invalid api key/i, example: 'Invalid API Key' },
];

/** The key is good, but may not use this route. */
export const RESTRICTED_KEY: readonly Quirk[] = [
  // OpenAI
  {
    pattern: /missing scopes/i,
    example:
      'You have insufficient permissions for this operation. Missing scopes: api.model.read.',
  },
];

export const NO_CREDIT: readonly Quirk[] = [
  // OpenAI, with HTTP 429. Gemini opens its per-minute limit with the same words, so the code decides.
  {
    pattern: /insufficient_quota/,
    example:
      'You exceeded your current quota, please check your plan and billing details. insufficient_quota',
  },
  // Anthropic, with HTTP 400
  {
    pattern: /credit balance is too low/i,
    example: 'Your credit balance is too low to access the Anthropic API.',
  },
  // Anthropic, with HTTP 400 or 429
  {
    pattern: /reached your specified (workspace )?API usage limits|enforced_spend_limit_reached/i,
    example: 'You have reached your specified API usage limits.',
  },
  // DeepSeek and OpenRouter, with HTTP 402
  { pattern: /insufficient (balance|credits)/i, example: 'Insufficient Balance' },
];

export const PROMPT_TOO_LONG: readonly Quirk[] = [
  // OpenAI, DeepSeek, OpenRouter, vLLM
  {
    pattern: /maximum context length|context_length_exceeded/i,
    example: "This model's maximum context length is 8192 tokens.",
  },
  // llama.cpp
  {
    pattern: /exceeds the available context size/i,
    example: 'request (5210 tokens) exceeds the available context size (4096 tokens)',
  },
  // Anthropic
  { pattern: /prompt is too long/i, example: 'prompt is too long: 213462 tokens > 200000 maximum' },
  // Gemini
  {
    pattern: /input token count.*exceeds/i,
    example:
      'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)',
  },
  // LM Studio
  {
    pattern: /greater than the context length/i,
    example:
      'The number of tokens to keep from the initial prompt is greater than the context length',
  },
];

export const UNKNOWN_MODEL: readonly Quirk[] = [
  // OpenAI
  {
    pattern: /model.*does not exist|model_not_found/i,
    example: 'The model `gpt-9` does not exist or you do not have access to it.',
  },
  // Ollama
  { pattern: /model.*not found/i, example: "model 'qwen' not found" },
  // OpenRouter
  { pattern: /not a valid model/i, example: 'gpt-9 is not a valid model ID' },
  // DeepSeek
  { pattern: /model not exist/i, example: 'Model Not Exist' },
  // Anthropic
  { pattern: /^model: .*not_found_error/, example: 'model: claude-9 not_found_error' },
  // Azure
  {
    pattern: /deployment.*does not exist/i,
    example: 'The API deployment for this resource does not exist.',
  },
];

/** The model, or its use of tools, is served only through Responses. */
export const NEEDS_RESPONSES: readonly Quirk[] = [
  // OpenAI
  {
    pattern: /use \/v1\/responses/,
    example:
      "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  },
  // OpenAI, with HTTP 404
  {
    pattern: /only supported in v1\/responses|not supported in the v1\/chat\/completions/,
    example: 'This model is only supported in v1/responses and not in v1/chat/completions.',
  },
  // Azure
  {
    pattern: /chatCompletion operation does not work/,
    example: 'The chatCompletion operation does not work with the specified model, gpt-5.3-codex.',
  },
];

export const NO_TOOLS: readonly Quirk[] = [
  // Ollama, DeepSeek
  {
    pattern: /does not support (tools|function calling)/i,
    example: 'registry.ollama.ai/library/gemma3:latest does not support tools',
  },
  // vLLM
  {
    pattern: /tool choice requires|requires --tool-call-parser/i,
    example:
      '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
  },
  // llama.cpp, with HTTP 500
  {
    pattern: /tools param requires|cannot use tools with stream/i,
    example: 'tools param requires --jinja flag',
  },
  // OpenRouter, with HTTP 404
  { pattern: /support tool use/i, example: 'No endpoints found that support tool use.' },
  // Gemma at Gemini's endpoint
  {
    pattern: /function calling is not enabled/i,
    example: 'Function calling is not enabled for models/gemma-3-27b-it',
  },
  // OpenAI, Azure, older llama.cpp
  {
    pattern: /(unsupported|unrecognized|unknown) (\w+ ){0,2}\w+: '?tools(?![\w[.])/i,
    example: "Unsupported parameter: 'tools' is not supported with this model.",
  },
  // Groq
  {
    pattern: /\b(tools|tool calling)\W? is not supported/i,
    example: '`tool calling` is not supported with this model',
  },
];

/** The first group is the most output tokens that the model takes. */
export const OUTPUT_LIMIT: readonly Quirk[] = [
  // OpenAI
  {
    pattern: /supports at most (\d+) completion tokens/i,
    example: 'max_tokens is too large: 20000. This model supports at most 4096 completion tokens.',
  },
  // Anthropic
  {
    pattern: /max_tokens: \d+ > (\d+)/,
    example: 'max_tokens: 20000 > 4096, which is the maximum allowed number of output tokens',
  },
  // DeepSeek
  {
    pattern: /range of max_tokens is \[1, (\d+)\]/,
    example: 'Invalid max_tokens value, the valid range of max_tokens is [1, 4096]',
  },
];

/** The parts of a request that we can do without, or say another way. */
export const REFUSALS = {
  // Groq, and others with a low limit on output
  reasoning_room: {
    pattern: /\bmax_\w*tokens\b.*(less than|too large|at most|exceed|range|<=)/i,
    example: '`max_tokens` must be less than or equal to `8192`',
  },
  // OpenAI, before gpt-5.6
  cache_mark: {
    pattern: /prompt_cache_breakpoint|cache_control/,
    example: 'prompt_cache_breakpoint is not supported on this model',
  },
  // Azure, with an older API version
  cache_key: {
    pattern: /prompt_cache_key|session_id/,
    example: 'Unrecognized request argument supplied: prompt_cache_key',
  },
  // OpenAI's models that do not reason
  include: {
    pattern: /encrypted content is not supported/i,
    example: 'Encrypted content is not supported with this model.',
  },
  // OpenAI's reasoning models
  max_tokens: {
    pattern: /\bmax_tokens\b/,
    example:
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  },
  // Azure o3-mini
  temperature: {
    pattern: /\btemperature\b/i,
    example: "Unsupported parameter: 'temperature' is not supported with this model.",
  },
  // Gemini
  seed: {
    pattern: /\bseed\b/i,
    example: 'Invalid JSON payload received. Unknown name "seed": Cannot find field.',
  },
  // OpenAI's reasoning models
  stop: {
    pattern: /\bstop(_sequences)?\b/,
    example: "Unsupported parameter: 'stop' is not supported with this model.",
  },
  // Azure, with an older API version
  stream_options: {
    pattern: /\b(stream_options|include_usage)\b/,
    example: 'Unrecognized request argument supplied: stream_options',
  },
  // OpenAI
  stream: {
    pattern: /\bstream(ing)?\b/i,
    example: 'Your organization must be verified to stream this model.',
  },
  // Mistral, and its chat templates elsewhere
  user_after_tool: {
    pattern: /role 'user' after role 'tool'|roles must alternate/i,
    example: "Unexpected role 'user' after role 'tool'",
  },
  // OpenAI o1-mini, Gemma at Gemini's endpoint
  system: {
    pattern: /support 'system'|system role|developer instruction/i,
    example: "Unsupported value: 'messages[0].role' does not support 'system' with this model.",
  },
} as const satisfies Record<string, Quirk>;

export type Refusal = keyof typeof REFUSALS;

/** Models known to think before they answer. On this machine, others are found out by their first reply. */
export const REASONING_MODEL =
  /(^|\/)(o\d|gpt-[5-9]|gpt-oss|gemini-|claude-)|reason|think|qwq|-r1\b/i;

export function says(quirks: readonly Quirk[], message: string): boolean {
  return quirks.some(({ pattern }) => pattern.test(message));
}

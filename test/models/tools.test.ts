import assert from 'node:assert/strict';
import { ToolsRefused } from '../../src/models/chat';
import { streamReply } from '../support/scripted-model';
import { answer, chatWith, closeAll, refuse } from './mock-server';

const tools = [{ name: 'read', description: 'Reads a file.', parameters: { type: 'object' } }];
const calls = ['a.py', 'b.py'].map((path) => ({ name: 'read', arguments: { path } }));

describe('tool calls', () => {
  afterEach(closeAll);

  it('are joined from their pieces, and never taken from a reply that was cut off', async () => {
    const { ask } = await chatWith((response, { index }) =>
      streamReply(response, { calls }, { prompt: '', finish: index > 0 ? 'length' : undefined }),
    );
    const { toolCalls } = await ask({ tools });
    assert.deepEqual(
      toolCalls?.map((call) => call.arguments),
      ['{"path":"a.py"}', '{"path":"b.py"}'],
    );
    assert.equal((await ask({ tools })).toolCalls, undefined);
  });

  it('are replayed with arguments that parse, whatever the model wrote', async () => {
    const { ask, chats } = await chatWith((response) =>
      streamReply(response, { calls: [{ name: 'read', arguments: '{"path": ' }] }, { prompt: '' }),
    );
    const { toolCalls, raw } = await ask({ tools });
    assert.equal(toolCalls[0].arguments, '{"path": ');
    await ask({ messages: [{ role: 'assistant', content: '', toolCalls, raw }] });
    assert.equal(chats()[1].body.messages[0].tool_calls[0].function.arguments, '{}');
  });

  it('carry what follows them in their result, where roles must alternate', async () => {
    const { ask, chats } = await chatWith((response, { index }) =>
      index ? answer(response) : refuse(response, 500, 'Conversation roles must alternate'),
    );
    await ask({
      messages: [
        { role: 'tool', callId: '1', content: 'Failed.' },
        { role: 'user', content: 'Hurry.' },
      ],
    });
    assert.deepEqual(chats()[1].body.messages, [
      { role: 'tool', tool_call_id: '1', content: 'Failed.\n\nHurry.' },
    ]);
  });

  it('are asked of a server that refuses them only once', async () => {
    const { ask, chats } = await chatWith((response, { body }) =>
      body.tools ? refuse(response, 500, 'tools param requires --jinja flag') : answer(response),
    );
    await Promise.all([1, 2, 3].map(() => assert.rejects(ask({ tools }), ToolsRefused)));
    assert.equal((await ask()).text, 'Done.');
    assert.equal(chats().length, 2);
  });
});

import assert from 'node:assert/strict';
import { authoringFor, reflectingFor } from '../../src/app/strategies';
import { fullReflector } from '../../src/learning/reflection/full-reflector';
import { REWRITING } from '../../src/local-model/candidate/rewriting';
import { smallReflector } from '../../src/local-model/reflector/reflector';
import type { Model } from '../../src/models/model';

const BUILT_IN = { window: 4096, small: true, startsReplies: true, editFormat: 'definition' };

const modelWith = (changes = {}) => ({ profile: { ...BUILT_IN, ...changes } }) as Model;

describe('the author and the reflector of a model', () => {
  it("are the built-in model's own for it", () => {
    assert.equal(authoringFor(modelWith()), REWRITING);
    assert.equal(reflectingFor(modelWith()).open, smallReflector);
  });

  it('are the usual ones for a small model at an endpoint, whose replies cannot be begun for it', () => {
    const model = modelWith({ startsReplies: false });
    assert.notEqual(authoringFor(model), REWRITING);
    assert.equal(reflectingFor(model).open, fullReflector);
  });

  it('follow an edit format that the user chose for the built-in model', () => {
    const model = modelWith({ editFormat: 'whole' });
    assert.notEqual(authoringFor(model), REWRITING);
    assert.equal(reflectingFor(model).open, smallReflector);
  });
});

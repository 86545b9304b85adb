/** Loaded before any test, so that a build machine and a developer's run the same thing. */

/** For the one test that downloads something. */
export const CERTIFICATES = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

// Node reads extra certificates at every start, which more than doubles it. Mocha's workers are yet
// to start, and must have them.
if (!process.argv.includes('--parallel')) delete process.env.NODE_EXTRA_CA_CERTS;

// Tools such as tox act differently under it.
delete process.env.CI;

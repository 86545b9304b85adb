/** Loaded before any test. Node reads extra certificates at every start, which more than doubles it. */

/** For the one test that downloads something. */
export const CERTIFICATES = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

// Mocha's workers are yet to start, and must have them.
if (!process.argv.includes('--parallel')) delete process.env.NODE_EXTRA_CA_CERTS;

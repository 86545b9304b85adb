/** Loaded before any test. Tests talk only to servers of their own, and so need no certificates. */

// Node reads them at every start, which takes longer than the rest of starting.
delete process.env.NODE_EXTRA_CA_CERTS;

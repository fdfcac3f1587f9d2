import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The ending names the tier: `test` is quick, `e2e` runs whole commands, and `agent` starts an agent CLI.
    include: ['{src,scripts}/**/*.{test,e2e,agent}.ts'],
    setupFiles: ['src/testing/setup.ts'],
    // These only end a hang. A busy machine takes several times as long, and speed is for the benchmark to judge.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    unstubEnvs: true,
    // Many tests mostly wait for a process or a timeout, so two workers would leave two cores idle.
    maxWorkers: 4,
    // A worker loads each module once. A test that replaces one must put it back.
    isolate: false,
    // Node parses every root certificate at each start if this is set, which triples a command's cost.
    env: { NODE_EXTRA_CA_CERTS: '' },
    provide: { extraCertificates: process.env.NODE_EXTRA_CA_CERTS ?? '' },
  },
});

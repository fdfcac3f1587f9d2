import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,scripts}/**/*.test.ts'],
    setupFiles: ['src/testing/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    maxWorkers: 2,
    tags: [
      { name: 'agent', description: 'It starts an agent CLI.' },
      { name: 'slow', description: 'It installs the package, or takes many seconds.' },
    ],
  },
});

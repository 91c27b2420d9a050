import fs from 'node:fs';

import { expect, test } from 'vitest';

import { DISK, type FileSource } from '../../src/lib/fs/file-source.ts';
import { PACKAGE_MANAGERS } from '../../src/model/slots.ts';
import { scopeOf } from '../../src/plan/scope.ts';
import { GitTree } from '../../src/project/git-tree.ts';
import { TOOLS } from '../../src/tools/registry.ts';
import { cleanEnv, type Files, project } from '../support/project.ts';

/** Between them, these hold what every tool's `detect.when` looks for. */
const SAMPLES: Files[] = [
  {
    'package.json': {
      workspaces: ['apps/*'],
      scripts: { build: 'make' },
      devDependencies: { 'vite-plus': '1', typescript: '7' },
    },
    'apps/web/package.json': { main: 'index.js', scripts: { test: 'node --test' } },
    'apps/web/tsconfig.json': {},
    'vite.config.ts': 'export default { fmt: {} };\n',
    'pnpm-lock.yaml': '',
    'package-lock.json': '',
    'yarn.lock': '',
    'bun.lock': '',
    'README.md': '<!-- snippet: check -->\n',
    '.markdownlint.json': {},
    'go.work': 'use ./svc\n',
    'svc/go.mod': 'module svc\n\ntool golang.org/x/tools/cmd/deadcode\n',
    '.tool-versions': 'golangci-lint 2\nstaticcheck 1\ngovulncheck 1\n',
    'mise/conf.d/rust.toml': '[tools]\ncargo-deny = "1"\ncargo-mutants = "1"\n',
    'Cargo.toml': '[package.metadata.cargo-machete]\nignored = []\n\n[package.metadata.typos]\n',
    'src/lib.rs': '#[test]\nfn works() {}\n',
    'pyproject.toml': '[tool.ruff]\n[tool.rumdl]\n',
    'setup.cfg': '[mypy]\n',
    'requirements.txt': 'pytest\nbasedpyright\n',
    '.editorconfig': '[*]\nshell_variant = posix\n',
    'bin/start': '#!/bin/sh\n',
    'main.tf': '',
    '.tflint.hcl': '',
  },
  { 'requirements.in': 'pyright\nty\nblack\nisort\nflake8\npylint\n' },
  { '.terraform.lock.hcl': '# by "tofu init"\n' },
  ...['vue-tsc', 'svelte-check', '@astrojs/check', 'nuxt'].map((name) => ({
    'package.json': { devDependencies: { [name]: '*' } },
    'tsconfig.json': {},
    'nuxt.config.ts': '',
    'App.svelte': '',
  })),
];

const detectors = TOOLS.flatMap(({ adapters }) => adapters).filter(({ detect }) => detect.when);

function evidenceIn(root: string, files: string[], source: FileSource) {
  const scopes = PACKAGE_MANAGERS.map((packageManager) =>
    scopeOf({ root, targets: [], packageManager }, undefined, files, {}, source),
  );
  return Object.fromEntries(
    detectors.map(({ name, slot, detect }) => [
      `${name} ${slot}`,
      scopes.map((scope) => detect.when?.(scope)).find(Boolean),
    ]),
  );
}

test('each tool is detected in a commit as it was on disk, once the work tree has none of its files', async () => {
  const detected = new Set<string>();
  for (const sample of SAMPLES) {
    const repo = project(sample).commit();
    const files = Object.keys(sample).toSorted();
    const onDisk = evidenceIn(repo.dir, files, DISK);
    for (const name of fs.readdirSync(repo.dir)) if (name !== '.git') repo.remove(name);
    const tree = await GitTree.open({ cwd: repo.dir, env: cleanEnv() }, 'HEAD');
    expect(await tree.read(async (source) => evidenceIn(repo.dir, files, source))).toEqual(onDisk);
    for (const [name, file] of Object.entries(onDisk)) if (file) detected.add(name);
  }
  const neverDetected = detectors.map(({ name, slot }) => `${name} ${slot}`).filter((name) => !detected.has(name));
  expect(neverDetected, 'Add what shows these tools to SAMPLES').toEqual([]);
});

import { once } from 'node:events';
import net from 'node:net';

import { expect, test } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { valueAt } from '../../src/lib/unknown.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';

const VERSIONS = { terraform: '1.15.5', opentofu: '1.11.5' };
const HEADER = 'terraform {\n  required_version = ">= 1.0"\n}\n';
const MAIN = `${HEADER}\nvariable "name" {\n  type = string\n}\n\noutput "name" {\n  value = var.name\n}\n`;

function infra(env: Record<string, string>, files: Files) {
  const demo = project({ 'main.tf': MAIN, '.gitignore': '.terraform\n', ...files });
  demo.env = { ...env, CHECKPOINT_DISABLE: '1' };
  return demo.commit();
}

test.for([
  ['terraform', 'terraform'],
  ['opentofu', 'tofu'],
] as const)('%s validates every root module and checks formatting', async ([name, bin], t) => {
  const { onPath } = await miseTools(t, { [name]: VERSIONS[name] });
  const demo = infra(onPath, { [`.${name}-version`]: `\uFEFF${VERSIONS[name]}\r\n`, 'notes.md': 'a   =  (' });
  const pinned = { adapter: bin, pin_source: 'tf-version', tool_version: VERSIONS[name] };
  expect(await expectGreen(demo, 'types')).toMatchObject(pinned);
  expect(await expectGreen(demo, 'format')).toMatchObject(pinned);

  demo.write({ 'other/main.tf': MAIN.replace('var.name', 'var.nope') });
  await expectRed(demo, 'types', 'other/main.tf:10:11 validate Reference to undeclared input variable');
  demo.write({ 'call.tf': 'module "other" {\n  source = "./other"\n  name   = "a"\n}\n' });
  await expectRed(demo, 'types', `Run: ${bin} -chdir=. init -backend=false`);
  await mustRun(demo, [bin, 'init', '-backend=false']);
  await expectRed(demo, 'types', 'other/main.tf:10:11');

  await expectRed(
    demo.write({ 'other/main.tf': MAIN.replace('type = ', 'type=') }),
    'format',
    'other/main.tf format not formatted',
  );
  await demo.cli(['fix']);
  expect(demo.read('other/main.tf')).toBe(MAIN);
  await expectRed(demo.write({ 'bad.tf': 'foo {\n' }), 'format', 'could not parse');
});

test('a version file finds the copy that mise installed, and never falls through to another version', async (t) => {
  const { env, onPath } = await miseTools(t, { terraform: VERSIONS.terraform });
  const demo = infra(env, { '.terraform-version': VERSIONS.terraform });
  expect((await expectGreen(demo, 'format')).pin_source).toBe('tf-version');
  demo.env = onPath;
  demo.write({ '.terraform-version': '1.9.0\n' });
  await expectRed(
    demo,
    'format',
    '.terraform-version pins terraform 1.9.0, but 1.15.5 is on PATH',
    'mise install terraform@1.9.0',
  );
  expect((await expectGreen(demo.write({ '.terraform-version': 'latest\n' }), 'format')).pin_source).toBe('path');
});

test("tflint applies the root's config to every module, joins the baseline and fixes", async (t) => {
  const { onPath } = await miseTools(t, { tflint: '0.62.1' });
  const config = 'rule "terraform_required_version" {\n  enabled = false\n}\n';
  const demo = infra(onPath, { '.tflint.hcl': config, 'inner/main.tf': MAIN.replace(HEADER, '') });
  await expectGreen(demo, 'lint');
  demo.write({ 'inner/extra.tf': 'variable "unused" {\n  type = string\n}\n' });
  await expectRed(demo, 'lint', 'inner/extra.tf:1:1 terraform_unused_declarations');
  await expectBaselined(demo, 'lint');
  await expectRed(demo.write({ 'bad.tf': 'foo {\n' }), 'lint', 'tflint stopped');
  await demo.remove('bad.tf').cli(['fix', '--only', 'lint']);
  expect(demo.read('inner/extra.tf')).not.toContain('unused');
});

test('trivy uses the checks in its binary, and a file it cannot parse is no pass', async (t) => {
  const { onPath } = await miseTools(t, { trivy: MISE_VERSIONS.trivy });
  const demo = infra({ ...onPath, TRIVY_CACHE_DIR: project().dir }, {});
  await expectGreen(demo, 'security');
  const rule = [
    'description = "x"',
    'type = "ingress"',
    'from_port = 22',
    'to_port = 22',
    'protocol = "tcp"',
    'cidr_blocks = ["0.0.0.0/0"]',
  ];
  demo.write({ 'open.tf': `resource "aws_security_group_rule" "ssh" {\n${rule.join('\n')}\n}\n` });
  await expectRed(demo, 'security', 'open.tf:7 AWS-0107 aws_security_group_rule.ssh');
  await expectRed(demo.write({ 'open.tf': 'foo {\n' }), 'security', 'trivy did not scan everything');
});

test.runIf(IS_LONG_RUN)('trivy downloads no module, and scans one that terraform installed', async (t) => {
  const { onPath } = await miseTools(t, { trivy: MISE_VERSIONS.trivy, terraform: VERSIONS.terraform });
  let connections = 0;
  const proxy = net.createServer((socket) => {
    connections += 1;
    socket.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.onTestFinished(() => void proxy.close());
  const url = `http://127.0.0.1:${String(valueAt(proxy.address(), 'port'))}`;
  const library = project({ 'main.tf': 'resource "aws_ebs_volume" "plain" {\n  encrypted = false\n}\n' }).commit();
  const call = (source: string) => ({ 'main.tf': `module "a" {\n  source = "${source}"\n}\n` });
  const env = { ...onPath, TRIVY_CACHE_DIR: project().dir, HTTP_PROXY: url, HTTPS_PROXY: url };

  const demo = infra(env, call('modules.invalid/a/b/aws'));
  await expectRed(demo, 'security', 'the module at main.tf:1-3 is not installed');
  await expectRed(demo.write(call(`git::file://${library.dir}`)), 'security', 'is not installed');
  await mustRun(demo, ['terraform', 'get']);
  await expectRed(demo, 'security', 'AWS-0026');
  expect(connections).toBe(0);
});

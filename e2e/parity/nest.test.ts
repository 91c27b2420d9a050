import { commonFaults, pins } from './support/javascript.ts';
import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { NPM } from './support/toolchains.ts';

const NEST = '11.2.16';
const SOURCES = '"src/**/*.ts" "test/**/*.ts"';
const ESLINT = 'eslint "{src,apps,libs,test}/**/*.ts"';
const jest = { transform: { '^.+\\.(t|j)s$': 'ts-jest' }, testEnvironment: 'node' };

const endToEnd = (greeting: string) => `import { Test } from "@nestjs/testing";
import { AppController } from "../src/app.controller";
import { AppModule } from "../src/app.module";

it("wires the controller", async () => {
  const app = await Test.createTestingModule({
    imports: [AppModule],
  }).compile();
  expect(app.get(AppController).greet()).toBe("${greeting}");
});
`;

const common = commonFaults('src');

const subject: Subject = {
  toolchain: NPM,
  files: {
    '.gitignore': '/node_modules\n/dist\n/coverage\n',
    '.prettierrc': { trailingComma: 'all' },
    'package.json': {
      name: 'api',
      private: true,
      scripts: {
        build: 'nest build',
        format: `prettier --write ${SOURCES}`,
        start: 'nest start',
        'start:dev': 'nest start --watch',
        'start:prod': 'node dist/main',
        lint: `${ESLINT} --fix`,
        test: 'jest',
        'test:watch': 'jest --watch',
        'test:cov': 'jest --coverage',
        'test:debug': 'node --inspect-brk node_modules/.bin/jest --runInBand',
        'test:e2e': 'jest --config ./test/jest-e2e.json',
      },
      dependencies: {
        '@nestjs/common': NEST,
        '@nestjs/core': NEST,
        '@nestjs/platform-express': NEST,
        'reflect-metadata': '0.2.2',
        rxjs: '7.8.2',
      },
      devDependencies: {
        ...pins('@eslint/js', '@types/node', 'eslint', 'prettier', 'typescript-eslint'),
        '@nestjs/cli': '11.0.24',
        '@nestjs/testing': NEST,
        '@types/jest': '30.0.0',
        'eslint-config-prettier': '10.3.0',
        'eslint-plugin-prettier': '5.5.7',
        jest: '30.5.2',
        'ts-jest': '29.4.16',
        typescript: '5.9.3',
      },
      jest: { rootDir: 'src', testRegex: '.*\\.spec\\.ts$', coverageDirectory: '../coverage', ...jest },
    },
    'nest-cli.json': { sourceRoot: 'src', compilerOptions: { deleteOutDir: true } },
    'tsconfig.json': {
      compilerOptions: {
        module: 'nodenext',
        target: 'ES2023',
        isolatedModules: true,
        declaration: true,
        emitDecoratorMetadata: true,
        experimentalDecorators: true,
        outDir: './dist',
        incremental: true,
        skipLibCheck: true,
        strictNullChecks: true,
      },
    },
    'tsconfig.build.json': { extends: './tsconfig.json', exclude: ['node_modules', 'test', 'dist', '**/*spec.ts'] },
    'eslint.config.mjs': `import js from "@eslint/js";
import prettier from "eslint-plugin-prettier/recommended";
import ts from "typescript-eslint";

export default ts.config(
  { ignores: ["eslint.config.mjs"] },
  js.configs.recommended,
  ts.configs.recommendedTypeChecked,
  prettier,
  { languageOptions: { parserOptions: { projectService: true } } },
);
`,
    'src/main.ts': `import { NestFactory } from "@nestjs/core";
import { AppModule } from "./app.module";

void NestFactory.create(AppModule).then((app) => app.listen(3000));
`,
    'src/app.module.ts': `import { Module } from "@nestjs/common";
import { AppController } from "./app.controller";

@Module({ controllers: [AppController] })
export class AppModule {}
`,
    'src/app.controller.ts': `import { Controller, Get } from "@nestjs/common";

@Controller()
export class AppController {
  @Get()
  greet(): string {
    return "Hello";
  }
}
`,
    'src/app.controller.spec.ts': `import { AppController } from "./app.controller";

it("greets", () => {
  expect(new AppController().greet()).toBe("Hello");
});
`,
    'test/jest-e2e.json': { rootDir: '.', testRegex: '.e2e-spec.ts$', ...jest },
    'test/app.e2e-spec.ts': endToEnd('Hello'),
  },
  commands: {
    type: 'npm run build',
    lint: `npx ${ESLINT}`,
    format: `npx prettier --check ${SOURCES}`,
    test: 'npm test && npm run test:e2e',
    build: 'npm run build',
  },
  faults: {
    type: {
      files: { 'src/planted-type.ts': 'export const one: number = "1";\n' },
      alsoFails: ['build'],
      caughtBy: /type|build/,
    },
    lint: common.lint,
    format: { ...common.format, alsoFails: ['lint'] },
    // It needs no service, and `test` alone passes.
    test: { files: { 'test/planted-test.e2e-spec.ts': endToEnd('Goodbye') } },
    // tsc never reads this file.
    build: {
      files: { 'nest-cli.json': { sourceRoot: 'src', compilerOptions: { plugins: ['planted-build'] } } },
      alsoFails: ['type'],
    },
  },
};

describeParity('NestJS', subject);

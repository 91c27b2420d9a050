import { describeParity } from './support/scenario.ts';
import type { Subject } from './support/subject.ts';
import { GO } from './support/toolchains.ts';

const addTest = (name: string, sum: string) => `package calc

import "testing"

func ${name}(t *testing.T) {
\tif got := Add(1, 2); got != ${sum} {
\t\tt.Errorf("got %d", got)
\t}
}
`;

const subject: Subject = {
  toolchain: GO,
  files: {
    '.gitignore': '/bin/\n',
    'go.mod': 'module example.com/calc\n\ngo 1.26\n',
    '.golangci.yml': 'version: "2"\nrun:\n  allow-parallel-runners: true\nlinters:\n  default: standard\n',
    Makefile: `GO ?= go
BIN := bin

.PHONY: all check fmt fmt-check vet lint test build install clean

all: check build

check: fmt-check vet lint test

fmt:
\tgofmt -w .

fmt-check:
\t@files=$$(gofmt -l .); if [ -n "$$files" ]; then echo "$$files"; exit 1; fi

vet:
\t$(GO) vet -tags integration ./...

lint:
\tgolangci-lint run ./...

test:
\t$(GO) test ./...

build:
\t$(GO) build -o $(BIN)/ ./cmd/...

install:
\t$(GO) install ./cmd/...

clean:
\trm -rf $(BIN)
`,
    'cmd/calc/main.go': `package main

import "example.com/calc/internal/calc"

func main() {
\tprintln(calc.Add(1, 2))
}
`,
    'internal/calc/calc.go': 'package calc\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n',
    'internal/calc/calc_test.go': addTest('TestAdd', '3'),
  },
  commands: { type: 'make vet', lint: 'make lint', format: 'make fmt-check', test: 'make test', build: 'make build' },
  faults: {
    // Every command compiles, so only a build tag keeps a type error from the others.
    type: {
      files: { 'internal/calc/planted_type_test.go': `//go:build integration\n\n${addTest('TestText', '"3"')}` },
      caughtBy: /type|vet/,
    },
    lint: { files: { 'internal/calc/planted_lint.go': 'package calc\n\nfunc unused() {}\n' } },
    format: { files: { 'internal/calc/planted_format.go': 'package calc\n\nconst  Three  =  3\n' } },
    test: { files: { 'internal/calc/planted_test.go': addTest('TestPlanted', '4') }, shows: /TestPlanted/ },
    // Only the linker misses a main function.
    build: { files: { 'cmd/planted-build/main.go': 'package main\n' }, shows: /function main is undeclared/ },
  },
};

describeParity('Go with a Makefile', subject, { isQuick: true });

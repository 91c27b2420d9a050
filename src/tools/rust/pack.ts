import type { Pack } from '../adapter.ts';
import { astGrep } from '../repo/ast-grep/adapter.ts';
import { cargoCheck } from './cargo-check/adapter.ts';
import { cargoDeny } from './cargo-deny/adapter.ts';
import { cargoMachete } from './cargo-machete/adapter.ts';
import { cargoMutants } from './cargo-mutants/adapter.ts';
import { cargoTest } from './cargo-test/adapter.ts';
import { clippy } from './clippy/adapter.ts';
import { nextest } from './nextest/adapter.ts';
import { rustfmt } from './rustfmt/adapter.ts';

export const rustPack: Pack = {
  name: 'rust',
  markers: ['Cargo.toml'],
  extensions: ['.rs'],
  adapters: [cargoCheck, rustfmt, clippy, astGrep, cargoMachete, cargoTest, nextest, cargoDeny, cargoMutants],
};

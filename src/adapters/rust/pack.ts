import type { Pack } from '../adapter.ts';
import { astGrep } from '../ast-grep.ts';
import { cargoCheck } from './cargo-check.ts';
import { cargoDeny } from './cargo-deny.ts';
import { cargoMachete } from './cargo-machete.ts';
import { cargoMutants } from './cargo-mutants.ts';
import { cargoTest } from './cargo-test.ts';
import { clippy } from './clippy.ts';
import { nextest } from './nextest.ts';
import { rustfmt } from './rustfmt.ts';

export const rustPack: Pack = {
  name: 'rust',
  markers: ['Cargo.toml'],
  extensions: ['.rs'],
  adapters: [cargoCheck, rustfmt, clippy, astGrep, cargoMachete, cargoTest, nextest, cargoDeny, cargoMutants],
};

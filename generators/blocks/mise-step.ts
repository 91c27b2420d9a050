import type { Table } from '../model.ts';

export const MISE_STEP: Table = { uses: 'jdx/mise-action@v3' };

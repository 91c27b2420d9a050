import { npmTools } from '../support/provision.ts';

/** The current and the previous major version of each alternate tool. */
export const MAJORS = {
  current: { eslint: '10.17.0', '@biomejs/biome': '2.6.12', prettier: '3.10.3', knip: '6.56.0', jest: '30.5.2' },
  previous: {
    eslint: '9.39.5',
    '@biomejs/biome': '1.9.4',
    prettier: '2.8.8',
    knip: '5.88.1',
    jest: '29.7.0',
    typescript: '5.9.3',
  },
};

export type Major = keyof typeof MAJORS;

export const alternates = (major: Major) => npmTools(MAJORS[major]);

/** `CHECKRIDE_TEST_LONG=1` adds the variants that would take the suite past its twenty minutes. */
export const IS_LONG_RUN = Boolean(process.env.CHECKRIDE_TEST_LONG);

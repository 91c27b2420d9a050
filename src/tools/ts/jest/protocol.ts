/** The name of the directory that one run gives Jest for its caches. The driver knows that run's process by it. */
export const CACHE_DIRECTORY = 'checkride-jest-cache';

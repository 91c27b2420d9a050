export * from '../../repo/workspace.ts';

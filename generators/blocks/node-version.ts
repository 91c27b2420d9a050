/** The Node that every new project pins. */
export const NODE_VERSION = '24.24.0';

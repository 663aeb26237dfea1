/** The broker's methods for the agent bus. */
export type BusMethods = object;

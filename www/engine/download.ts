/** A browser remembers that a module failed to load for as long as the page is open, so only a reload helps. */
export class MissingModule extends Error {
  constructor(cause: unknown) {
    super("This part of Shardlab could not be downloaded. Check the connection, and reload the page.", {
      cause,
    });
  }
}

/** `import(…)`, with an error that a visitor can act on. */
export async function downloaded<T>(module: Promise<T>): Promise<T> {
  try {
    return await module;
  } catch (error) {
    throw new MissingModule(error);
  }
}

/** Small things worth remembering. Where storage is blocked they are forgotten, which does no harm. */

function memory(storage: () => Storage) {
  return {
    get(key: string): string | undefined {
      try {
        return storage().getItem(`shardlab.${key}`) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(key: string, value: string | undefined): void {
      try {
        if (value === undefined) storage().removeItem(`shardlab.${key}`);
        else storage().setItem(`shardlab.${key}`, value);
      } catch {
        // Autosave reports blocked storage.
      }
    },
  };
}

export const browserMemory = memory(() => localStorage);
export const tabMemory = memory(() => sessionStorage);

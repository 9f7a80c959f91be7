/**
 * Stands in for Vite's preload helper in the loader. That helper is a file of its own, and a loader that waited
 * for it could not say that its download had failed.
 */
export function __vitePreload<T>(load: () => Promise<T>): Promise<T> {
  return load();
}

/**
 * Keeps one whole version of the site for use offline. Pages come from the network whenever it
 * answers, so a visitor is never held on an old version.
 */

declare const self: ServiceWorkerGlobalScope;
/** The build puts this before the script. */
declare const SITE: { version: string; files: string[] };

/** Several copies of the site can share one host, and with it the caches. */
const PREFIX = `shardlab ${self.registration.scope} `;
const CACHE = PREFIX + SITE.version;

// A new version waits until the tabs of the old one have closed, since they may still load its parts.
self.addEventListener("install", (event) => {
  const requests = SITE.files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([dropOtherVersions(), self.clients.claim()]));
});

self.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  const { scope } = self.registration;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const file = url.slice(scope.length).replace(/[?#].*/s, "") || "index.html";
  if (SITE.files.includes(file)) event.respondWith(answer(event.request, file));
});

async function answer(request: Request, file: string): Promise<Response> {
  const kept = await caches.match(file, { cacheName: CACHE, ignoreVary: true });
  if (!kept) return fetch(request);
  // An asset has the hash of its content in its name, so it cannot be out of date.
  if (file.startsWith("assets/")) return kept;
  // A host may have redirected the file's name, and browsers show no page from such a response.
  return fetch(request).catch(() => new Response(kept.body, kept));
}

async function dropOtherVersions(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
}

export {};

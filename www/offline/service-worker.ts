// Keeps the page's own files. The package keeps a model's itself.

/** From the build: the page's files, relative to this script, and a hash of them all. */
declare const SHELL: string[];
declare const VERSION: string;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const clients: { claim(): Promise<void> };

const home = new URL(".", location.href).href;
// Another copy of the page may live under another path of this host.
const PREFIX = `aislewise page ${home} `;
const shell = new Set(SHELL.map((path) => new URL(path, home).href));

function on(type: string, listener: (event: WorkerEvent) => void): void {
  addEventListener(type, listener as EventListener);
}

// A new version takes over only when the old one's tabs are closed, so no tab mixes the files of two.
on("install", (event) => {
  const requests = [...shell].map((url) => new Request(url, { cache: "no-cache" }));
  event.waitUntil(caches.open(PREFIX + VERSION).then((cache) => cache.addAll(requests)));
});

on("activate", (event) => {
  const isOutdated = (name: string): boolean => name.startsWith(PREFIX) && name !== PREFIX + VERSION;
  const clear = caches.keys().then((names) => Promise.all(names.filter(isOutdated).map((name) => caches.delete(name))));
  event.waitUntil(clear.then(() => clients.claim()));
});

on("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname === home ? `${home}index.html` : origin + pathname;
  if (shell.has(url) || /\/webgpu-\w+\.\w+$/.test(url)) event.respondWith(keptFirst(url, event.request));
  else if (url.endsWith("/manifest.json"))
    event.respondWith(fetchAndKeep(url, event.request).catch(() => keptFirst(url, event.request)));
});

async function keptFirst(url: string, request: Request): Promise<Response> {
  const kept = await caches.match(url, { cacheName: PREFIX + VERSION, ignoreVary: true });
  // Many hosts redirect index.html to its folder, and a page may not come from a redirected response.
  return kept ? new Response(kept.body, kept) : fetchAndKeep(url, request);
}

async function fetchAndKeep(url: string, request: Request): Promise<Response> {
  const response = await fetch(request);
  const copy = response.clone();
  if (response.ok)
    caches
      .open(PREFIX + VERSION)
      .then((cache) => cache.put(url, copy))
      .catch(() => undefined);
  return response;
}

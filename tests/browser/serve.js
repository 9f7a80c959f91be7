import { preview } from "vite";

/** Serves the built site on a free loopback port, under a sub-path as many hosts would. */
export default async function serveSite() {
  const server = await preview({ base: "/some/path/", preview: { port: 0, cors: true }, logLevel: "silent" });
  // Test workers read the configuration after this has run.
  process.env.SHARDLAB_SITE = server.resolvedUrls.local[0];
  return () => server.close();
}

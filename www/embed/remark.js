/**
 * A remark plugin that makes an example of each fence marked like this:
 *
 *     ```sql shardlab view=movement nodes=2 autorun
 *
 * The SQL travels in an attribute, which MDX and syntax highlighters leave alone. The code block stays
 * inside the element, for readers without JavaScript.
 */
export default function remarkShardlab() {
  return wrapFences;
}

const OPTION = /([\w-]+)(?:=(?:"([^"]*)"|(\S*)))?/g;

function wrapFences(parent) {
  if (!parent.children) return;
  parent.children = parent.children.map((node) => {
    wrapFences(node);
    const words = node.type === "code" ? [...(node.meta ?? "").matchAll(OPTION)] : [];
    const { shardlab, ...options } = Object.fromEntries(
      words.map(([, name, quoted, bare]) => [name, quoted ?? bare ?? true]),
    );
    if (!shardlab) return node;
    const hProperties = { ...options, sql: node.value };
    return { type: "shardLab", data: { hName: "shard-lab", hProperties }, children: [node] };
  });
}

/**
 * An MCP server for `node -e`. Its first argument is a JSON array of `{tool, content, isError}`: it offers those tools, and
 * answers each call of one with the next entry for it. With a second argument it also claims to have resources.
 */
export const MCP_SERVER = `
const answers = JSON.parse(process.argv[1]);
const tools = [...new Set(answers.map(({ tool }) => tool))].map((name) => ({ name, inputSchema: { type: 'object' } }));
const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {}, ...(process.argv[2] && { resources: {} }) }, serverInfo: { name: 'hookgold', version: '1' } }),
  'tools/list': () => ({ tools }),
  'resources/list': () => ({ resources: [] }),
  'tools/call': ({ name }) => answers.splice(answers.findIndex(({ tool }) => tool === name), 1)[0] ?? { content: [] },
};
readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method]?.(params) ?? {} }));
});`;

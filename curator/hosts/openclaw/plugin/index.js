// Passes OpenClaw's events to `curator hook openclaw`, and tool calls to `curator tools`, which make every decision.
// Whatever goes wrong in a hook, the answer is empty and OpenClaw's own files stay in force.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { realpath } from "node:fs/promises";

// curator gives up by itself, and logs why. This is for a program that never gets that far.
const KILL_AFTER_MS = 2500;
// A tool may have to build the index first.
const KILL_TOOL_AFTER_MS = 120_000;
// OpenClaw has memory tools of its own, and all plugins share one set of names.
const TOOL_PREFIX = "curator_";
const MOST_OUTPUT = 16 * 1024 * 1024;
// These change nothing, and are most of the calls. `tool_call` only wraps a call that we see next.
const UNWATCHED = new Set(["memory_search", "session_status", "tool_search", "tool_call"]);
// Only Markdown can need a correction.
const READERS = new Set(["read", "memory_get"]);

function runCurator(api, args, input, limits = {}) {
  const [program, ...first] = api.pluginConfig?.command ?? ["curator"];
  const options = { timeout: KILL_AFTER_MS, killSignal: "SIGKILL", maxBuffer: MOST_OUTPUT, ...limits };
  return new Promise((resolve, reject) => {
    const child = execFile(program, [...first, ...args], options, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

function sessionOf(api, context) {
  return {
    sessionKey: context?.sessionKey,
    sessionId: context?.sessionId,
    workspaceDir: context?.workspaceDir,
    trigger: context?.trigger,
    contextTokenBudget: context?.contextTokenBudget,
    senderIsOwner: context?.requester?.senderIsOwner,
    mainKey: api.config?.session?.mainKey,
    owners: api.config?.commands?.ownerAllowFrom,
  };
}

async function ask(api, name, context, fields = {}) {
  try {
    const event = { hook_event_name: name, ...sessionOf(api, context), ...fields };
    return JSON.parse((await runCurator(api, ["hook", "openclaw"], JSON.stringify(event))) || "{}") ?? {};
  } catch (error) {
    api.logger?.warn?.(`curator: ${name} was skipped (${error.code ?? error.signal ?? error.name})`);
    return {};
  }
}

// Only the content of files that OpenClaw chose: one added under a new name would reach group chats.
async function replaceFiles(api, context) {
  const { files } = await ask(api, "agent:bootstrap", context);
  if (!Array.isArray(files) || !Array.isArray(context?.bootstrapFiles)) return;
  const contents = new Map(files.map((file) => [file.path, file.content]));
  context.bootstrapFiles = await Promise.all(
    context.bootstrapFiles.map(async (file) => {
      const content = contents.get(await realpath(file.path).catch(() => file.path));
      return file.missing || content === undefined ? file : { ...file, content };
    }),
  );
}

function registerHooks(api) {
  api.registerHook("agent:bootstrap", (event) => replaceFiles(api, event.context), { name: "curator-prompt" });

  api.on("before_prompt_build", async (event, context) => {
    const prompt = event.currentUserMessage ?? event.prompt;
    const { text } = await ask(api, "before_prompt_build", context, { prompt });
    return text ? { prependContext: text } : undefined;
  });

  api.on("before_tool_call", async ({ toolName, params }, context) => {
    if (UNWATCHED.has(toolName)) return undefined;
    if (READERS.has(toolName) && !/\.md$/i.test(params?.path ?? params?.file_path ?? "")) return undefined;
    const { text, block } = await ask(api, "before_tool_call", context, { toolName, params });
    return block ? { block: true, blockReason: text } : undefined;
  });

  api.on("after_compaction", async (event, context) => {
    if (event?.compactedCount !== 0) await ask(api, "after_compaction", context);
  });
}

// Who is asking comes from OpenClaw's context, never from the model's arguments.
async function callTool(api, context, toolName, params, signal) {
  const senderIsOwner = context?.senderIsOwner;
  const request = JSON.stringify({ ...sessionOf(api, context), senderIsOwner, toolName, params });
  try {
    const text = await runCurator(api, ["tools", "--call"], request, { timeout: KILL_TOOL_AFTER_MS, signal });
    return { content: [{ type: "text", text: text.trim() }], details: { ok: JSON.parse(text).ok } };
  } catch (error) {
    throw new Error(`curator did not answer (${error.code ?? error.signal ?? error.name})`);
  }
}

// tools.json is what `curator tools` prints. OpenClaw needs the definitions at once, so it is not run here.
function registerTools(api) {
  for (const tool of JSON.parse(readFileSync(new URL("./tools.json", import.meta.url), "utf8"))) {
    const name = TOOL_PREFIX + tool.name;
    const inSession = (context) => ({
      name,
      label: tool.title,
      description: tool.description,
      parameters: tool.inputSchema,
      execute: (_callId, params, signal) => callTool(api, context, tool.name, params, signal),
    });
    api.registerTool(inSession, { name });
  }
}

export default {
  id: "curator",
  name: "curator",
  register(api) {
    registerHooks(api);
    registerTools(api);
  },
};

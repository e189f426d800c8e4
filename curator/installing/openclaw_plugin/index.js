// Passes OpenClaw's events to `curator hook openclaw`, which makes every decision.
// Whatever goes wrong, the answer is empty and OpenClaw's own files stay in force.
import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";

// curator gives up by itself, and logs why. This is for a program that never gets that far.
const KILL_AFTER_MS = 2500;
const MOST_OUTPUT = 16 * 1024 * 1024;
// These change nothing, and are most of the calls. `tool_call` only wraps a call that we see next.
const UNWATCHED = new Set(["read", "memory_search", "memory_get", "session_status", "tool_search", "tool_call"]);

function runCurator(api, args, input) {
  const [program, ...first] = api.pluginConfig?.command ?? ["curator"];
  const options = { timeout: KILL_AFTER_MS, killSignal: "SIGKILL", maxBuffer: MOST_OUTPUT };
  return new Promise((resolve, reject) => {
    const child = execFile(program, [...first, ...args], options, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

async function ask(api, name, context, fields = {}) {
  try {
    const event = {
      hook_event_name: name,
      sessionKey: context?.sessionKey,
      sessionId: context?.sessionId,
      workspaceDir: context?.workspaceDir,
      trigger: context?.trigger,
      contextTokenBudget: context?.contextTokenBudget,
      senderIsOwner: context?.requester?.senderIsOwner,
      mainKey: api.config?.session?.mainKey,
      owners: api.config?.commands?.ownerAllowFrom,
      ...fields,
    };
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
    const { text, block } = await ask(api, "before_tool_call", context, { toolName, params });
    return block ? { block: true, blockReason: text } : undefined;
  });

  api.on("after_compaction", async (event, context) => {
    if (event?.compactedCount !== 0) await ask(api, "after_compaction", context);
  });
}

export default {
  id: "curator",
  name: "curator",
  register(api) {
    registerHooks(api);
  },
};

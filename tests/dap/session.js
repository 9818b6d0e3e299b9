// A whole session, in the folder of a project that an editor has open. `REKINDLE` names the executable.
const assert = require("assert/strict");
const { execFileSync, spawn } = require("child_process");
const fs = require("fs");
const Module = require("module");
const path = require("path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const MOD = `local util = include("mods/lib/util.lua")
local cube, laps = find("cube"), 0
score = { best = 3, [2] = "two" }

local function lap(by)
  local doubled = util.double(by)
  -- a comment
  laps = laps + doubled
  cube.Probe.speed = laps
  return laps
end

on("boom", function(payload)
  local fuse = { length = payload }
  return fuse.missing.length
end)

for round = 1, math.huge do
  local total = lap(round)
  print("lap", total)
  wait(0.05)
  coroutine.wrap(function()
    local inner = round
  end)()
end
`;
const UTIL = "local util = {}\nfunction util.double(number)\n  return 2 * number\nend\nreturn util\n";
const [mod, util] = ["mods/laps.lua", "mods/lib/util.lua"].map((it) => path.resolve(it));
const ctl = (...words) => JSON.parse(execFileSync(process.env.REKINDLE, ["ctl", ...words], { stdio: "pipe" }).toString() || "null");

/** Activates the extension with as much of VS Code as that uses, and returns what it has registered. */
function activateExtension() {
  const registered = {};
  const register = (name, it) => (registered[name] = it);
  const vscode = {
    commands: { registerCommand: register },
    debug: { registerDebugAdapterDescriptorFactory: register },
    workspace: { getConfiguration: () => ({ get: () => process.env.REKINDLE }), workspaceFolders: [{ uri: { fsPath: process.cwd() } }] },
    DebugAdapterExecutable: function (command, args) { Object.assign(this, { command, args }); },
  };
  const load = Module._load;
  Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
  require(path.resolve(".vscode/extensions/rekindle")).activate({ subscriptions: [] });
  return registered;
}

async function main() {
  fs.mkdirSync("mods/lib", { recursive: true });
  fs.writeFileSync(mod, MOD);
  fs.writeFileSync(util, UTIL);
  const registered = activateExtension();
  const [native, lua] = JSON.parse(fs.readFileSync(".vscode/launch.json", "utf8").replace(/^\s*\/\/.*$/gm, "")).configurations;
  const { command, args } = registered[lua.type].createDebugAdapterDescriptor({ configuration: lua });
  const adapter = spawn(command, args, { cwd: "/", stdio: ["pipe", "pipe", "inherit"] });
  const client = new DebugClient("", "", lua.type);
  client.defaultTimeout = 300_000;
  client.connect(adapter.stdout, adapter.stdin);

  const thread = { threadId: 1 };
  const breakAt = async (file, ...breakpoints) => (await client.setBreakpointsRequest({ source: { path: file }, breakpoints })).body.breakpoints;
  const stops = async (reason, file, line, cause) =>
    (await Promise.all([client.assertStoppedLocation(reason, { path: file, line }), cause()]))[0].body.stackFrames;
  const list = async (variablesReference) =>
    Object.fromEntries((await client.variablesRequest({ variablesReference })).body.variables.map((it) => [it.name, it]));
  const scope = async (frame, index) => list((await client.scopesRequest({ frameId: frame.id })).body.scopes[index].variablesReference);
  const values = (variables) => Object.fromEntries(Object.values(variables).map((it) => [it.name, it.value]));
  const evaluate = async (expression, frameId) => (await client.evaluateRequest({ expression, frameId })).body.result;
  const go = (request) => () => client.send(request, thread);

  const [, { body: can }] = await Promise.all([client.waitForEvent("initialized"), client.initializeRequest()]);
  await client.attachRequest(lua);
  const placed = await breakAt(mod, { line: 7 }, { line: 99 });
  assert.deepEqual(placed.map((it) => [it.verified, it.line]), [[true, 8], [false, 99]], "one moves past the comment");
  await client.setExceptionBreakpointsRequest({ filters: can.exceptionBreakpointFilters.map((it) => it.filter) });
  await client.configurationDoneRequest();
  await assert.rejects(client.stackTraceRequest(thread), /no mod is stopped/);

  // The stack and the variables.
  let frames = await stops("breakpoint", mod, 8, () => spawn(command, ["ctl", "play"]));
  assert.deepEqual(frames.map((it) => [it.name, it.line]), [["lap", 8], ["(top level)", 19]]);
  assert.deepEqual(values(await scope(frames[0], 0)), { by: "1", doubled: "2" });
  const upvalues = await scope(frames[0], 1);
  assert.deepEqual(Object.keys(upvalues), ["util", "laps", "cube"]);
  const cube = await list(upvalues.cube.variablesReference);
  assert.deepEqual([cube.id.value, (await list(cube.Probe.variablesReference)).speed.evaluateName], ['"cube"', "cube.Probe.speed"]);
  assert.deepEqual(values(await list((await scope(frames[0], 2)).score.variablesReference)), { "[2]": '"two"', best: "3" });
  assert.equal((await scope(frames[1], 0)).round.value, "1");

  // Evaluating, within the sandbox.
  assert.equal(await evaluate("doubled + laps + score.best + cube.position.x", frames[0].id), "5");
  assert.equal(await evaluate("round", frames[1].id), "1");
  assert.equal(await evaluate("debug or io or os or private or require", frames[0].id), "nil");
  await assert.rejects(evaluate("doubled.x.y", frames[0].id), /attempt to index/);
  await assert.rejects(evaluate("while true do end", frames[0].id), /too long/);
  await evaluate("doubled = 10", frames[0].id);
  await client.send("setExpression", { expression: "laps", value: "100", frameId: frames[0].id });

  // Steps.
  await stops("step", mod, 9, go("next"));
  await stops("step", mod, 10, go("stepIn"));
  assert.equal(ctl("get", "entity=cube", "component=Probe", "field=speed"), 110);
  await stops("step", mod, 20, go("stepOut"));
  await Promise.all([client.waitForEvent("output").then((it) => assert.equal(it.body.output, "lap 110\n")), stops("step", mod, 21, go("next"))]);
  assert.equal(ctl("status").frame, 0);
  await stops("step", mod, 22, go("next"));
  assert.equal(ctl("status").frame, 3, "a step over a wait lets the game run");
  await breakAt(mod, { line: 23 });
  frames = await stops("breakpoint", mod, 23, go("continue"));
  assert.equal(frames.length, 2, "the coroutine's caller is on the stack");
  await breakAt(mod, { line: 6, condition: "by == 5" });
  await stops("breakpoint", mod, 6, go("continue"));
  assert.equal(await evaluate("by"), "5");
  await stops("step", util, 3, go("stepIn"));
  await stops("step", mod, 8, go("stepOut"));

  // A saved mod starts again, with its breakpoints.
  await breakAt(mod, { line: 3 });
  fs.writeFileSync(mod, MOD.replace("find(\"cube\"), 0", "find(\"cube\"), 7000"));
  await stops("breakpoint", mod, 3, go("continue"));
  assert.equal(await evaluate("laps"), "7000");
  await breakAt(mod);

  // An error, and a pause.
  await client.continueRequest(thread);
  frames = await stops("exception", mod, 15, () => ctl("send", "topic=boom", "payload=4"));
  assert.match((await client.exceptionInfoRequest(thread)).body.description, /mods\/laps.lua:15: attempt to index/);
  assert.equal(await evaluate("fuse.length", frames[0].id), "4");
  await client.continueRequest(thread);
  await stops("pause", mod, 21, go("pause"));

  const exit = new Promise((resolve) => adapter.on("exit", resolve));
  await client.disconnectRequest();
  assert.equal(await exit, 0);
  const pid = await registered[native.pid.match(/^\$\{command:(.*)\}$/)[1]](native);
  assert.equal(fs.readFileSync(`/proc/${pid}/comm`, "utf8"), "rekindle-runner\n");
  assert.equal(ctl("status").at_breakpoint, false);
  console.log("The session is complete.");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});

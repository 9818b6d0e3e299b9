// @ts-check
const vscode = require("vscode");
const execFile = require("util").promisify(require("child_process").execFile);

/** @returns {string} */
const executable = () => vscode.workspace.getConfiguration("rekindle").get("executable", "rekindle");

/**
 * @param {vscode.DebugConfiguration | undefined} configuration
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @returns {string}
 */
const projectOf = (configuration, folder = vscode.workspace.workspaceFolders?.[0]) =>
  configuration?.project ?? folder?.uri.fsPath ?? ".";

/**
 * The id of the process that runs the behaviours, as a launch entry takes it.
 * @param {vscode.DebugConfiguration | undefined} configuration
 * @returns {Promise<string>}
 */
async function runnerPid(configuration) {
  // VS Code may ask before it runs the entry's task, and the debug build may get a new process.
  const { stdout } = await execFile(executable(), ["ctl", "--project", projectOf(configuration), "debug", "enabled=true"]);
  const pid = JSON.parse(stdout).runner_pid;
  if (!pid) throw new Error("Rekindle runs no behaviours until a build succeeds.");
  return String(pid);
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("rekindle.runnerPid", runnerPid),
    vscode.debug.registerDebugAdapterDescriptorFactory("rekindle", {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(executable(), ["dap", projectOf(session.configuration, session.workspaceFolder)]),
    }),
  );
};

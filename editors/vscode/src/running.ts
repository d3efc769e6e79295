// Starts the debugger, single tests and the workbench.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import {
  CodeLens,
  commands,
  debug,
  DebugAdapterExecutable,
  DebugConfiguration,
  Disposable,
  DocumentSymbol,
  env,
  languages,
  TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";

const program = (): string => workspace.getConfiguration("pbml").get("programPath", "pbml");

let stopWorkbench = (): void => {};

function worldOf(file: string): string | undefined {
  const folder = dirname(file);
  if (existsSync(join(folder, "0.phases"))) return folder;
  return folder === file ? undefined : worldOf(folder);
}

function openWorkbench(): void {
  const world = worldOf(window.activeTextEditor?.document.fileName ?? "");
  if (!world) return void window.showErrorMessage("Open a file of a world first: one with a 0.phases beside or above it.");
  stopWorkbench();
  const more = workspace.getConfiguration("pbml").get<string[]>("workbenchArguments", []);
  const server = spawn(program(), ["serve", world, "--port", "0", ...more]);
  stopWorkbench = () => server.kill();
  let messages = "";
  server.stderr.on("data", (text: Buffer) => (messages += text.toString()));
  server.on("error", () => void window.showErrorMessage(`PbML could not run "${program()}". Install it, or set pbml.programPath.`));
  server.on("close", (status) => void (status && messages && window.showErrorMessage(messages)));
  createInterface(server.stdout).once("line", (line) => void env.openExternal(Uri.parse(line.replace("workbench ", ""))));
}

async function testLenses(document: TextDocument): Promise<CodeLens[]> {
  const symbols = await commands.executeCommand<DocumentSymbol[] | undefined>("vscode.executeDocumentSymbolProvider", document.uri);
  return (symbols ?? [])
    .filter(({ name }) => name.startsWith('test "'))
    .flatMap(({ name, range }) =>
      ["Run", "Debug"].map((title) => new CodeLens(range, { title, command: "pbml.runTest", arguments: [document.uri, name.slice('test "'.length, -1), title === "Run"] })),
    );
}

async function runTest(file: Uri, test: string, noDebug: boolean): Promise<void> {
  const configuration = { type: "pbml", request: "launch", name: test, program: file.fsPath, test };
  await debug.startDebugging(workspace.getWorkspaceFolder(file), configuration, { noDebug });
}

/** F5 without a launch.json gives an empty configuration. */
function resolveDebugConfiguration(_folder: unknown, given: DebugConfiguration): DebugConfiguration {
  return given.type ? given : { type: "pbml", request: "launch", name: "Two bots play a turn", program: "${file}", bots: ["alice", "bob"] };
}

export function registerRunning(): Disposable[] {
  return [
    debug.registerDebugAdapterDescriptorFactory("pbml", { createDebugAdapterDescriptor: () => new DebugAdapterExecutable(program(), ["dap"]) }),
    debug.registerDebugConfigurationProvider("pbml", { resolveDebugConfiguration }),
    languages.registerCodeLensProvider("pbml", { provideCodeLenses: testLenses }),
    commands.registerCommand("pbml.runTest", runTest),
    commands.registerCommand("pbml.openWorkbench", openWorkbench),
    new Disposable(() => {
      stopWorkbench();
    }),
  ];
}

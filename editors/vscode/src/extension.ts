import { commands, ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { registerRunning } from "./running";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const command = workspace.getConfiguration("pbml").get("compilerPath", "pbmlc");
  const documentSelector = ["pbml", "pbml-phases"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient("pbml", "PbML", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`PbML could not run "${command} lsp". Install pbmlc, or set pbml.compilerPath to it.`);
  }
}

async function restart(): Promise<void> {
  await deactivate();
  await start();
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    ...registerRunning(),
    commands.registerCommand("pbml.restartServer", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("pbml.compilerPath")) await restart();
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}

// Starts `cpsolve lsp` for the models that are open.
import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("cpsolve").get("path", "cpsolve");
  const documentSelector = [{ language: "cpsolve" }];
  client = new LanguageClient("cpsolve", { command, args: ["lsp"] }, { documentSelector });
  await client.start().catch(() => {
    client = undefined;
    void window.showErrorMessage(
      `Cannot run "${command} lsp". Install cpsolve, or set cpsolve.path.`,
    );
  });
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

// Files are opened, dropped, added, renamed, removed and saved.
import { readFileSync } from "node:fs";

import { expect, type Page } from "@playwright/test";

import { button, editor, picture, says, start, test, write } from "./page.ts";

const file = (name: string, buffer: Buffer) => ({ name, mimeType: "text/plain", buffer });
const listed = (page: Page) => page.getByLabel("File", { exact: true }).locator("option");

async function saved(page: Page, name: string): Promise<[string, string]> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

test("files open in any encoding, and keep their mark and their line ends", async ({ page }) => {
  const model =
    'use "lib_Sum.cp"\nparam größe[n]\nvar x in 0..99\nx = twice(sum(größe))\nshow "x is {x}"';
  await page
    .locator("#chooser")
    .setInputFiles([
      file("sizes.csv", Buffer.from("größe\r\n3\r\n4\r\n", "latin1")),
      file("lib_Sum.cp", Buffer.from("def twice(a) = 2 * a\r\n")),
      file("Sum.cp", Buffer.from(`\ufeff${model}`, "utf16le")),
    ]);
  await expect(page.getByAltText("x is 14")).toBeVisible();
  await editor(page, "Data").press("ControlOrMeta+End");
  await page.keyboard.type("5\n");
  await editor(page, "Model").press("ControlOrMeta+End");
  await page.keyboard.type(" ");
  expect(await saved(page, "Save data")).toEqual(["sizes.csv", "\ufeffgröße\r\n3\r\n4\r\n5\r\n"]);
  expect(await saved(page, "Save model")).toEqual(["sum.cp", `\ufeff${model} `]);
  expect(await saved(page, "Download picture")).toEqual(["sum.svg", await picture(page)]);
  await page.locator("#chooser").setInputFiles(file("book.xlsx", Buffer.from("PK\x03\x04\x00")));
  await expect(page.getByRole("alert")).toContainText(
    "Cannot open book.xlsx: it is not a text file",
  );
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("figure img")).toBeVisible();
  await expect(page.locator("#sources")).toBeHidden();
});

test("a file replaces another only if the user agrees, and a dropped one is opened", async ({
  page,
}) => {
  await start(page, 'param sizes[n]\nvar x in 0..99\nx = sum(sizes)\nshow "x is {x}"');
  await write(page, "Data", "1 2");
  page.once("dialog", (dialog) => void dialog.accept());
  await page.locator("#chooser").setInputFiles(file("more.txt", Buffer.from("1;2;3")));
  await expect(page.getByAltText("x is 6")).toBeVisible();
  await expect(listed(page)).toHaveText(["more.txt"]);
  page.once("dialog", (dialog) => void dialog.dismiss());
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["7 8"], "more.txt"));
    return transfer;
  });
  await editor(page, "Model").dispatchEvent("drop", { dataTransfer });
  await expect(listed(page)).toHaveText(["more.txt", "more_2.txt"]);
  await expect(editor(page, "Model")).not.toContainText("7 8");
});

test("files are added, renamed and removed", async ({ page }) => {
  const answer = (text: string) => page.once("dialog", (dialog) => void dialog.accept(text));
  await start(page, 'param sizes[n]\nvar x in 0..99\nx = sum(sizes)\nshow "x is {x}"');
  await button(page, "Solve").click();
  await expect(page.locator("#text")).toContainText("`sizes = @FILE` among the parameters");
  answer("a.txt");
  await button(page, "Add a file").click();
  await write(page, "Data", "4 5");
  await page.getByLabel("Parameters").fill("sizes = @a.txt");
  answer("b.txt");
  await button(page, "Rename the file").click();
  await expect(page.getByLabel("Parameters")).toHaveValue("sizes = @b.txt");
  await button(page, "Remove the file").click();
  await button(page, "Solve").click();
  await says(page, "cannot read b.txt");
  await page.getByRole("alert").getByRole("button", { name: "Undo" }).click();
  await button(page, "Solve").click();
  await expect(page.getByAltText("x is 9")).toBeVisible();
});

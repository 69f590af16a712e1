import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = (name: string): string | undefined =>
  folders.map((folder) => join(folder, name)).find(existsSync);
const chromium = { launchOptions: { executablePath: process.env.CHROMIUM ?? onPath("chromium") } };
const firefox = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
const port = 4174;

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/playwright",
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  webServer: { command: `vite preview playground --port ${port} --strictPort`, port },
  use: {
    baseURL: `http://localhost:${port}`,
    actionTimeout: 30_000,
  },
  projects: [
    { name: "chromium", use: chromium },
    // An ordinary Firefox, by WebDriver BiDi. Playwright 1.65 sends a command that Firefox 157 lacks.
    {
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: firefox },
      },
    },
    { name: "benchmark", testMatch: "*.bench.ts", timeout: 0, use: chromium },
  ],
});

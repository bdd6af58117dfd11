import { expect, test } from "vitest";
import { startDesktop } from "../computer/desktop.ts";
import { standIns } from "../support/programs.ts";
import { newHome, runRoost } from "../support/roost.ts";
import { testModelFile } from "../support/test-model.ts";

async function trials(home, env) {
  const { checks } = JSON.parse((await runRoost(["doctor", "--full", "--json"], { home, env })).stdout);
  return checks.filter(({ area }) => area === "trials");
}

test.runIf(process.platform === "linux")("each trial passes on a machine that has it all", async () => {
  const found = await trials(newHome([await testModelFile()]), (await startDesktop()).env);
  expect(
    found.map(({ status }) => status),
    JSON.stringify(found),
  ).toEqual(["ok", "ok", "ok", "ok"]);
});

test.runIf(process.platform === "linux")(
  "what is missing or broken is named, and keeps no other trial from running",
  async () => {
    const { PATH } = standIns({ bwrap: "echo 'No namespaces here' >&2; exit 1" });
    const found = await trials(newHome(), { PATH, DISPLAY: "", WAYLAND_DISPLAY: "" });
    expect(found.map(({ status }) => status)).toEqual(["warning", "ok", "fault", "warning"]);
  },
);

import { beforeAll, expect, test } from "vitest";
import { startVendor } from "../providers/vendor.ts";
import { startRoost } from "../support/roost.ts";
import { clientsOf } from "./clients.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
beforeAll(async () => {
  roost = await startRoost();
});

test.each(["anthropic", "openai-responses", "google"])(
  "%s gets its signature back from a client that has no field for it",
  async (protocol) => {
    const { base_url, requests } = await startVendor();
    await roost.api("POST", "/providers", { id: protocol, protocol, base_url, api_key: "sk-test-0123456789" });
    const { completions } = clientsOf(roost, roost.token).openai.chat;
    const tools = [{ type: "function", function: { name: "file_read" } }];
    const request = { model: `${protocol}/model`, tools, messages: [{ role: "user", content: "Read" }] };
    const { content, tool_calls } = (await completions.create(request)).choices[0].message;
    expect(JSON.stringify(tool_calls)).not.toContain("SIG");

    const result = { role: "tool", tool_call_id: tool_calls[0].id, content: "Text" };
    await completions.create({
      ...request,
      messages: [...request.messages, { role: "assistant", content, tool_calls }, result],
    });
    expect(JSON.stringify(requests.at(-1).body)).toContain("SIG");
  },
);

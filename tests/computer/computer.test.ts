import { beforeAll, describe, expect, test } from "vitest";
import { ensureDesktop } from "../../scripts/programs.ts";
import { thorough } from "../support/lanes.ts";
import { startRoost } from "../support/roost.ts";
import { call, openChat, toolResults, wrapped } from "../support/script.ts";
import { startDesktop } from "./desktop.ts";
import { addOperator, apps, choose, click, look, open, type } from "./operator.ts";
import { secret, startSite } from "./site.ts";

describe.runIf(ensureDesktop())("under Xvfb", () => {
  let desktop: Awaited<ReturnType<typeof startDesktop>>;
  let roost: Awaited<ReturnType<typeof startRoost>>;
  let operator: Awaited<ReturnType<typeof addOperator>>;
  let site: Awaited<ReturnType<typeof startSite>>;
  beforeAll(async () => {
    [desktop, site] = await Promise.all([startDesktop(), startSite()]);
    roost = await startRoost({ env: desktop.env });
    operator = await addOperator(roost);
    await roost.api("PATCH", "/settings", { web: { allowed_private: [site.host] } });
  });

  test(
    "an agent fills in and submits a GTK dialog, and a chat's full approval spares it no question",
    thorough,
    async () => {
      const fields = ["--add-entry=Name", "--add-password=Code", "--add-combo=Meal", "--combo-values=Fish|Soup"];
      const dialog = await desktop.dialog("Guest", ["--forms", ...fields]);
      const { asked, said, steps } = await operator.run(
        [
          apps,
          open("zenity"),
          type('text field "Name"', "Zoë 李"),
          type('password field "Code"', "guess"),
          choose('combo box "Meal"', "Soup"),
          click('button "OK"'),
          () => call("shell_run", { command: "true" }),
        ],
        { answer: () => "always" },
      );
      expect(await dialog.answer).toBe("Zoë 李||Soup");
      expect(asked.map(({ needs, may_always }) => [needs[0].subject, needs[0].reason, may_always])).toEqual([
        ['computer zenity type in text field "Name" ("Guest")', "the preset balanced confirms edit actions", false],
        ['computer zenity choose in combo box "Meal" ("Guest")', "the preset balanced confirms edit actions", false],
        ['computer zenity click button "OK" ("Guest")', "the preset balanced confirms consequential actions", false],
      ]);
      expect(said[0]).toContain('zenity: "Guest"');
      expect(said[2]).toMatch(/Changed: \[\d+\] text field "Name" = "Zoë 李"/);
      expect(said[3]).toContain("only the owner fills in");
      expect(said[5]).toContain("The window has closed.");
      expect(said[6]).toBe("Not run: shell_run is not one of this chat's tools.");
      expect(steps[5].view).toEqual({
        kind: "screen",
        step: 'zenity: click button "OK" ("Guest")',
        class: "consequential",
      });
      const offered = operator.requests[1].body.tools.map((tool) => tool.function.name);
      expect(offered.filter((name) => !name.startsWith("computer_") || name === "computer_use")).toEqual([]);
    },
  );

  test("an agent fills in and submits a form in Chromium, and never sees its password", async () => {
    await operator.rules({ preset: "trusted" });
    const { asked, said, chat } = await operator.run([
      open(site.url),
      type('text field "Name"', "Ada & co"),
      click('button "Show"'),
      look({ find: "Key" }),
      choose('combo box "Meal"', "Soup"),
      click('check box "Arrives late"'),
      click('button "Go"'),
    ]);
    expect(site.posted).toEqual([{ name: "Ada & co", meal: "Soup", late: "on" }]);
    expect(asked.map(({ needs }) => needs[0].subject)).toEqual(['computer 127.0.0.1 click button "Go" ("Guests")']);
    expect(said[0].match(/<\/untrusted>/g)).toHaveLength(1);
    expect(said[3]).toMatch(/password field "Key"\n/);
    expect(said[6]).toContain('text "The guest was added."');
    expect(JSON.stringify([operator.requests.map(({ body }) => body), roost.log()])).not.toContain(secret);
    const { data } = await roost.api(
      "GET",
      `/activity?kind=request&session_id=${(await chat.child()).id}&purpose=computer`,
    );
    expect(data.map(({ name, detail }) => `${detail} ${name}`)).toContain(`POST /guests ${site.url}`);
  });

  test("it is off by default, and no other chat has the child's tools", async () => {
    const plain = await openChat(roost, { model: operator.model, approval: "full" });
    const [off] = toolResults(await plain.play(wrapped("computer_use", { goal: "Anything" })));
    expect(off.text).toBe("Not run: computer_use is turned off for this agent.");
    const parent = await openChat(roost, { agent_id: operator.agent.id, approval: "full" });
    const [direct] = toolResults(await parent.play(call("computer_open", { target: site.url })));
    expect(direct.text).toBe("Not run: computer_open is not one of this chat's tools.");
  });
});

import { Split } from "lucide-react";
import type { ReactNode } from "react";
import useSWR from "swr";
import { useLocation } from "wouter";
import { describeRule } from "../../client/rule-wording.ts";
import { ruleRoutes } from "../../contracts/rules.ts";
import { Button } from "../design/button.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { SettingsPage } from "../shell/settings-page.tsx";
import { TriggerList } from "../triggers/trigger-list.tsx";

export default function RulesPage(): ReactNode {
  const query = useSWR(["triggers", "rules"], async () => (await api.call(ruleRoutes.list, {})).data);
  const [, navigate] = useLocation();
  return (
    <SettingsPage
      title="Rules"
      intro="A rule waits for a webhook, a run that ends or stalls, or a check that fails. No model is called while it waits."
      action={
        <Button variant="primary" onClick={() => navigate("/rules/new")}>
          New rule
        </Button>
      }
    >
      <QueryState
        query={query}
        empty="No rules yet. Make one to hear of a stalled run, or to have an agent look at a failed build."
      />
      <TriggerList
        label="Rules"
        list="/rules"
        icon={Split}
        items={query.data ?? []}
        about={(rule) => [describeRule(rule)]}
      />
    </SettingsPage>
  );
}

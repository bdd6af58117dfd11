import { useProviders } from "../providers/queries.ts";
import { useModels, useSettings } from "../server/queries.ts";

/** The model of a chat that names none: the owner's default while it exists, or else the best local one. */
export function useDefaultModel(): string | undefined {
  const models = useModels().data;
  const chosen = useSettings().data?.default_model;
  // A provider need not list every model that it serves, so a remote one exists for as long as its provider does.
  const [owner, remote] = chosen?.split("/") ?? [];
  const providers = useProviders().data;
  const exists = (remote ? providers : models)?.some(({ id }) => id === owner) ?? true;
  return chosen && exists ? chosen : models?.find(({ local }) => local)?.id;
}

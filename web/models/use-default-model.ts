import { useModels, useSettings } from "../server/queries.ts";

/** The model of a chat that names none: the owner's default, or else the best local one. */
export function useDefaultModel(): string | undefined {
  const models = useModels().data;
  return useSettings().data?.default_model ?? models?.find(({ local }) => local)?.id;
}

import useSWR from "swr";
import { type Coder, coderRoutes } from "../../contracts/coders.ts";
import { api } from "../server/api.ts";
import type { Query } from "../server/queries.ts";

export const useCoders = (): Query<Coder[]> =>
  useSWR(["coders"], async () => (await api.call(coderRoutes.list, {})).data);

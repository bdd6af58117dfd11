import { z } from "zod";
import type { HubModel } from "../../../contracts/local-models.ts";
import { askHub } from "../pull/http.ts";
import { hubEndpoint } from "../source.ts";

const results = z.array(
  z.object({
    id: z.string(),
    downloads: z.int().default(0),
    likes: z.int().default(0),
    gated: z.union([z.boolean(), z.string()]).nullish(),
    pipeline_tag: z.string().nullish(),
    gguf: z.object({ total: z.number().optional() }).nullish(),
  }),
);

/** Image, video and speech models come as GGUF too, and the engine runs none of them. */
const otherMedia = /to-(image|video|speech|audio|3d)$|speech-recognition/;

export async function searchHub(
  { query, limit }: { query: string; limit: number },
  env: NodeJS.ProcessEnv,
): Promise<HubModel[]> {
  const parameters = new URLSearchParams({
    search: query,
    filter: "gguf",
    sort: "downloads",
    direction: "-1",
    limit: String(limit),
  });
  for (const name of ["downloads", "likes", "gated", "pipeline_tag", "gguf"]) parameters.append("expand", name);
  const { value } = await askHub(`${hubEndpoint(env)}/api/models?${parameters}`, results, {
    env,
    subject: "the search",
  });
  return value
    .filter(({ pipeline_tag }) => !otherMedia.test(pipeline_tag ?? ""))
    .map(({ id, downloads, likes, gated, pipeline_tag, gguf }) => ({
      repository: id,
      downloads,
      likes,
      gated: Boolean(gated),
      task: pipeline_tag ?? undefined,
      parameters: gguf?.total,
    }));
}

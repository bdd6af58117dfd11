import { z } from "zod";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { plural } from "../../contracts/plural.ts";
import type { Provider, ProviderCheck, ProviderModel } from "../../contracts/providers.ts";
import { collectAnswer } from "../../core/answer.ts";
import type { Platform } from "../../platform/index.ts";
import { recorded } from "../../platform/recorded-model.ts";
import { keepCatalog, modelsOf } from "./catalog.ts";
import { discover } from "./discovery.ts";
import { type Account, Exchange } from "./exchange.ts";
import { toProviderError } from "./failure.ts";
import { providerModel } from "./source.ts";
import { accountOf } from "./store.ts";
import { vendors } from "./vendors.ts";

const patienceSeconds = 20;
// The least that the Responses protocol allows.
const probeTokens = 16;
const attribution = { purpose: "check" };

export async function checkProvider(platform: Platform, provider: Provider): Promise<ProviderCheck> {
  const account = await accountOf(platform, provider, attribution);
  const listing = await discover(account, patienceSeconds).catch(toRoostError);
  await keepCatalog(platform, provider, listing);
  const { data: models } = await modelsOf(platform, provider);
  const found = plural(models.length, "model");
  try {
    await prove(platform, account, listing instanceof RoostError ? listing : undefined, models);
    return account.key
      ? { ok: true, key: "accepted", message: `The key works, and ${provider.id} has ${found}.`, models: models.length }
      : { ok: true, key: "unchecked", message: `${provider.id} answers, with ${found}.`, models: models.length };
  } catch (thrown) {
    const error = toProviderError(thrown, account);
    const key = account.key && refusesKey(error) ? "refused" : "unchecked";
    return { ok: false, key, message: error.message, models: models.length };
  }
}

/** Some vendors list their models to anyone, so a list alone proves nothing. This finds the cheapest thing that does. */
async function prove(
  platform: Platform,
  account: Account,
  listingError: RoostError | undefined,
  models: ProviderModel[],
): Promise<void> {
  const { provider, key } = account;
  const keyUrl = vendors.find(({ id }) => id === provider.vendor)?.key_url;
  if (!key && keyUrl) throw new RoostError("unauthorized", `${provider.id} needs a key. Get one at ${keyUrl}`);
  const chat = models.find(({ kind }) => kind === "chat");
  if (listingError && (refusesKey(listingError) || !chat)) throw listingError;
  if (!listingError && !key) return;

  const signal = AbortSignal.timeout(patienceSeconds * 1000);
  const exchange = new Exchange(account, provider.protocol, signal);
  if (exchange.quirks.keyRoute) return void (await exchange.read(z.object({}), exchange.quirks.keyRoute));
  if (!listingError && (await listingNeedsKey(account))) return;
  if (!chat) throw new RoostError("not_found", `${provider.id} has no chat model to try the key on. Add one by name.`);
  const model = recorded(
    platform.host,
    providerModel(platform, provider, chat.name, { effort: null, fast: null }),
    attribution,
  );
  const messages = [{ role: "user" as const, parts: [{ type: "text" as const, text: "Say OK." }] }];
  await collectAnswer(model.generate({ model: chat.id, messages, max_tokens: probeTokens }, signal));
}

function listingNeedsKey(account: Account): Promise<boolean> {
  return discover({ ...account, key: undefined }, patienceSeconds).then(() => false, refusesKey);
}

/** Google and xAI answer a bad key with 400. */
function refusesKey({ details, message }: RoostError): boolean {
  const status = details?.provider_status;
  return status === 401 || status === 403 || (status === 400 && /api.key/i.test(message));
}

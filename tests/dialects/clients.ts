import Anthropic from "@anthropic-ai/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";

/** Each vendor's own package, with nothing changed but the address and the key. */
export function clientsOf({ url }, apiKey = "placeholder") {
  return {
    openai: new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 }),
    anthropic: new Anthropic({ baseURL: url, apiKey, authToken: null, maxRetries: 0 }),
    ollama: new Ollama({ host: url, headers: { authorization: `Bearer ${apiKey}` } }),
  };
}

/** A Roost with one open provider, whose model gives whatever `willAnswer` was last handed. */
export async function startScripted() {
  const roost = await startRoost();
  let script = () => ["Hi"];
  const { model, requests } = await addProvider(roost, (...args) => script(...args), { open: true });
  return {
    roost,
    model,
    requests,
    ...clientsOf(roost),
    willAnswer(...pieces) {
      script = typeof pieces[0] === "function" ? pieces[0] : () => pieces;
    },
    /** The body that the provider last got. */
    sent: () => requests.at(-1).body,
  };
}

export const weatherSchema = {
  type: "object",
  properties: { city: { type: "string", enum: ["Oslo", "Lima"] } },
  required: ["city"],
  additionalProperties: false,
};

/** The opening of a PNG file. */
export const png = "iVBORw0KGgoAAAANSUhEUg==";

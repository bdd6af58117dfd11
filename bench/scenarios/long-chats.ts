import { type Answer, ask, assistant, decodeSpeed, firstTokenMs, type Message, user } from "../ask.ts";
import type { Server } from "../servers/server.ts";
import { longChat } from "../texts.ts";
import { pause, restart, type Scenario } from "./scenario.ts";

async function say(server: Server, chat: Message[], question: string, limit: number): Promise<Answer> {
  chat.push(user(question));
  const answer = await ask(server, chat, limit);
  chat.push(assistant(answer.text));
  return answer;
}

export const deepChat: Scenario = {
  async run(server, round, record) {
    const chat = longChat(`${round} deep`);
    const cold = await say(server, chat, "Who worked hardest?", 4);
    record("deepTokens", cold.promptTokens);
    record("prefill", (1000 * cold.promptTokens) / firstTokenMs(cold));
    for (const question of ["What was lost?", "When was the storm?", "Was anything sold?"]) {
      await pause();
      record("nextTurn", firstTokenMs(await say(server, chat, question, 4)));
    }
    record(
      "deepDecode",
      decodeSpeed(await say(server, chat, "Now forget the log, and explain at length how bees make honey.", 64)),
    );
    const startMs = await restart(server);
    const resumedMs = firstTokenMs(await say(server, chat, "Thank you. Anything else?", 4));
    record("restartLoaded", resumedMs);
    record("restartCold", startMs + resumedMs);
  },
};

export const twelveChats: Scenario = {
  mostRounds: 1,
  async run(server, round, record) {
    const chats = Array.from({ length: 12 }, (_, nth) => longChat(`${nth} of twelve ${round}`));
    for (const chat of chats) await say(server, chat, "Who worked hardest?", 4);
    for (const chat of chats) record("twelveChats", firstTokenMs(await say(server, chat, "What was lost?", 4)));
  },
};

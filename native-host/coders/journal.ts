/** What has to outlast the host: the thread that a chat is bound to, and the prompts that may have reached an agent. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readJson, store } from "../files/disk.ts";
import { chatFolder } from "../home/chat-folder.ts";

export interface Binding {
  /** The agent's own id for it. */
  thread: string;
  folder: string;
  /** The last prompt that it was sent. */
  last: string;
}

export interface Entry {
  /** By agent. A chat that comes back to one goes on with the same thread. */
  bindings: Record<string, Binding>;
  /** The last prompt that any agent was sent. The loop never goes back to an earlier one. */
  sent: string | null;
}

export class Journal {
  readonly #folder: string;

  constructor(root: string, chat: string) {
    this.#folder = chatFolder(root, chat);
  }

  async read(): Promise<Entry> {
    return (await readJson<Entry>(join(this.#folder, "threads.json"))) ?? { bindings: {}, sent: null };
  }

  async binding(coder: string): Promise<Binding | undefined> {
    const { bindings } = await this.read();
    return Object.hasOwn(bindings, coder) ? bindings[coder] : undefined;
  }

  write(entry: Entry): Promise<void> {
    return store(join(this.#folder, "threads.json"), JSON.stringify(entry));
  }

  erase(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }
}

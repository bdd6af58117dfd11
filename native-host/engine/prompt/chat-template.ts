import { Template } from "@huggingface/jinja";
import { RoostError, toRoostError } from "../../../contracts/errors.ts";
import type { ModelMessage, ToolSpec } from "../../../contracts/model-port.ts";
import { type ReasoningTags, reasoningTagsOf } from "../answer/reasoning-tags.ts";
import { spellOutTools } from "../tool-calls/generic-tools.ts";
import { hermes } from "../tool-calls/hermes.ts";
import type { CallSyntax } from "../tool-calls/syntax.ts";
import { type Conversation, mergeRuns, type TemplateMessage, toConversation } from "./conversation.ts";
import type { Vocabulary } from "./vocabulary.ts";

const chatMl =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>\n' }}" +
  "{% endfor %}{{ '<|im_start|>assistant\n' }}";

const syntaxes = [hermes];

type Variables = Record<string, unknown>;
type SpecialText = Pick<Vocabulary, "bos" | "eos" | "quote">;

/** A model's own chat template. What it can express is found by trying it, since templates declare nothing. */
export class ChatTemplate {
  readonly syntax: CallSyntax;
  readonly reasoningTags: ReasoningTags | undefined;
  readonly warnings: string[] = [];
  readonly #template: Template;
  readonly #special: SpecialText;
  readonly #takes: { tools: boolean; firstSystem: boolean; laterSystem: boolean; runs: boolean };

  constructor(source: string | undefined, special: SpecialText) {
    this.#special = special;
    try {
      this.#template = new Template(source || chatMl);
      this.#fill({ messages: [{ role: "user", content: "Hello" }], tools: [] });
    } catch (error) {
      this.#template = new Template(chatMl);
      this.warnings.push(`The model's chat template does not run, so ChatML is used: ${toRoostError(error).message}`);
    }
    this.reasoningTags = reasoningTagsOf(source ?? "");
    const ownSyntax = syntaxes.find((syntax) => this.#writes(syntax));
    this.syntax = ownSyntax ?? hermes;
    this.#takes = {
      tools: ownSyntax !== undefined,
      firstSystem: this.#shows(["system", "user"]),
      laterSystem: this.#shows(["system", "user", "assistant", "system", "user"]),
      runs: this.#shows(["user", "user"]),
    };
  }

  render(history: ModelMessage[], tools: ToolSpec[], variables: Variables = {}): string {
    const given = toConversation(history, tools, (text) => this.#special.quote(text));
    const conversation = this.#takes.tools ? given : spellOutTools(given);
    try {
      return this.#fill({ ...conversation, messages: this.#adaptRoles(conversation.messages) }, variables);
    } catch (error) {
      throw new RoostError(
        "invalid_request",
        `messages: The model's chat template refused them: ${toRoostError(error).message}`,
        { param: "messages" },
      );
    }
  }

  /** A system message that the template would drop or refuse stays where it was, as the user's. */
  #adaptRoles(messages: TemplateMessage[]): TemplateMessage[] {
    const { firstSystem, laterSystem, runs } = this.#takes;
    const adapted = (laterSystem ? messages : mergeRuns(messages)).map((message, index) =>
      message.role === "system" && !(index === 0 ? firstSystem : laterSystem)
        ? { ...message, role: "user" as const }
        : message,
    );
    return runs ? adapted : mergeRuns(adapted);
  }

  #fill({ messages, tools }: Conversation, variables: Variables = {}): string {
    return this.#template.render({
      ...variables,
      messages,
      ...(tools.length > 0 && { tools }),
      add_generation_prompt: true,
      bos_token: this.#special.bos,
      eos_token: this.#special.eos,
    });
  }

  #probe(conversation: Conversation): string {
    try {
      return this.#fill(conversation);
    } catch {
      return "";
    }
  }

  #shows(roles: TemplateMessage["role"][]): boolean {
    const messages = roles.map((role, index) => ({ role, content: `probe-${index}` }));
    const text = this.#probe({ messages, tools: [] });
    return messages.every(({ content }) => text.includes(content));
  }

  /** Whether the template shows a tool and its result, and writes a call that `syntax` reads back. */
  #writes(syntax: CallSyntax): boolean {
    const id = "probecall";
    const parameters = { type: "object", properties: { city: { type: "string", description: "Where" } } };
    const history: ModelMessage[] = [
      { role: "user", parts: [{ type: "text", text: "probe-question" }] },
      { role: "assistant", parts: [{ type: "tool_call", id, name: "probe", arguments: '{"city": "Oslo"}' }] },
      { role: "tool", call_id: id, parts: [{ type: "text", text: "probe-result" }] },
    ];
    const text = this.#probe(
      toConversation(history, [{ name: "probe", description: "probe-tool", parameters }], String),
    );
    const turn = text.slice(text.indexOf("probe-question"));
    return (
      ["probe-tool", "probe-result", ...syntax.markers].every((expected) => text.includes(expected)) &&
      syntax
        .parser(["probe"])
        .read(turn)
        .some((piece) => piece.type === "tool_call_start")
    );
  }
}

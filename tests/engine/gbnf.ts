import { LlamaGrammar } from "node-llama-cpp";
import { openDevice } from "../../native-host/engine/loading/device.ts";

const llama = await openDevice(1, console.error);

/** Asks llama.cpp's own matcher whether a whole text fits a grammar. */
export function matcher(gbnf: string): (text: string) => boolean {
  const grammar = new LlamaGrammar(llama, { grammar: gbnf }) as unknown as { _testText(text: string): boolean };
  return (text) => grammar._testText(text);
}

const term = /"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d+)?\}|\w+|\S/g;
const rare = [...'aZ09 \n\t"\\<>/|{}[]:,-é🦉'];

/** A random text that fits a grammar, as the least sensible model would write it. Undefined if it runs on too long. */
export function writer(gbnf: string): (random: () => number) => string | undefined {
  const rules = new Map(
    gbnf.split("\n").map((line) => [line.split(" ")[0], [...(line.slice(line.indexOf("::=") + 3).match(term) ?? [])]]),
  );
  return (random) => {
    const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
    let steps = 0;
    const write = (terms: string[]): string => {
      if (++steps > 1500) return "";
      const branches: string[][][] = [[]];
      let depth = 0;
      for (const one of terms) {
        const branch = branches.at(-1) ?? [];
        if (depth === 0 && one === "|") branches.push([]);
        else if (depth > 0 || /^[?{]/.test(one)) branch.at(-1)?.push(one);
        else branch.push([one]);
        depth += Number(one === "(") - Number(one === ")");
      }
      return pick(branches).map(writeItem).join("");
    };
    const writeItem = (item: string[]): string => {
      const [first = "", last = ""] = [item[0], item.at(-1)];
      if (/^[?{]/.test(last)) {
        const [least = 0, most = least] = last === "?" ? [0, 1] : (last.match(/\d+/g) ?? []).map(Number);
        return Array.from({ length: pick([least, least, most]) }, () => writeItem(item.slice(0, -1))).join("");
      }
      if (first === "(") return write(item.slice(1, -1));
      const escaped = first.replace(/\\x(..)|\\U(.{8})|\\"/g, (_, short, long) => `\\u{${short ?? long ?? "22"}}`);
      const spelled = escaped.replace(/\\u\{(\w+)\}/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));
      if (first[0] === '"')
        return first.includes("\\x") || first.includes("\\U") ? spelled.slice(1, -1) : JSON.parse(first);
      if (first[0] !== "[") return write(rules.get(first) ?? []);
      return pick([...rare, ...spelled].filter((character) => new RegExp(escaped, "u").test(character)));
    };
    const text = write(["root"]);
    return steps > 1500 ? undefined : text;
  };
}

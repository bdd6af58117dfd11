const splitPart = /-(\d{5})-of-(\d{5})(\.gguf)$/i;

export const isGguf = (file: string): boolean => /\.gguf$/i.test(file);

// Mistral's repositories hold the same weights a second time, as consolidated.safetensors.
export const isWeights = (file: string): boolean =>
  /^model(-\d+-of-\d+|\.safetensors-\d+-of-\d+)?\.safetensors$/.test(file);

/** All parts of the model that this file belongs to, in order: itself alone, unless it is split. */
export function partsOf(file: string): string[] {
  const [suffix, , total, extension] = splitPart.exec(file) ?? [];
  if (!suffix || Number(total) === 0) return [file];
  const stem = file.slice(0, -suffix.length);
  return Array.from(
    { length: Number(total) },
    (_, index) => `${stem}-${String(index + 1).padStart(5, "0")}-of-${total}${extension}`,
  );
}

/** The models among some files, each as its parts. Vision projectors and calibration data are not models. */
export function groupModels(files: string[]): string[][] {
  const models = files.filter((file) => isGguf(file) && !/(^|\/)\.[^/]*$|mmproj[^/]*$|imatrix\.gguf$/i.test(file));
  return [...new Map(models.map((file) => [file.replace(splitPart, "-00001-of-$2$3"), file])).values()].map(partsOf);
}

/** A model's name, from that of its repository, folder or file. */
export function modelName(repositoryOrFile: string): string {
  const name = repositoryOrFile.replace(splitPart, "$3").toLowerCase();
  return name.replace(/([-.]gguf)+$/, "") || "model";
}

/** What to search for to find the GGUF edition of a model: its name, without publisher, format and precision. */
export function editionSearch(repository: string): string {
  const name = repository.slice(repository.lastIndexOf("/") + 1);
  return name
    .replace(/[-_.:](mlx|dwq|awq|gptq|\d+-?bits?|(b|mx|nv)?fp?\d+|int\d|q\d)(?=[-_.]|$)/gi, "")
    .replace(":", " ");
}

/** The name itself for a first variant, then `name:quant`, then numbered. */
export function freeId(name: string, quantization: string, taken: ReadonlySet<string>): string {
  if (!taken.has(name)) return name;
  const variant = `${name}:${quantization.toLowerCase()}`;
  let id = variant;
  for (let number = 2; taken.has(id); number++) id = `${variant}-${number}`;
  return id;
}

/** The formats that a grammar holds, each in its everyday spellings. Any other is only a hint to the model. */
const leapYear = String.raw`(\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)`;
const day = String.raw`((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)`;
const date = String.raw`(\d{4}-${day}|${leapYear}-02-29)`;
const clock = String.raw`([01]\d|2[0-3]):[0-5]\d`;
const time = String.raw`${clock}:[0-5]\d(\.\d{1,9})?(Z|[+-]${clock})`;

const hex = "[0-9a-fA-F]";
const octet = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const groups = (most: number): string => (most > 0 ? `(${hex}{1,4}(:${hex}{1,4}){0,${most - 1}})?` : "");
const shortIpv6 = Array.from({ length: 8 }, (_, before) => `${groups(before)}::${groups(7 - before)}`);

const label = "[a-zA-Z0-9]([a-zA-Z0-9-]{0,38}[a-zA-Z0-9])?";
const mailWord = String.raw`[\w%+'-]+`;
const uriCharacter = String.raw`([\w.~!$&'()*+,;=:@-]|%${hex}{2})`;
const uriPath = String.raw`(//[\w.~-]+(:\d{1,5})?(/(${uriCharacter}|/)*)?|/?${uriCharacter}(${uriCharacter}|/)*|///(${uriCharacter}|/)*)`;

const units = (first: string, second: string, third: string): string => {
  const amount = String.raw`\d{1,9}`;
  const fromSecond = `${amount}${second}(${amount}${third})?`;
  return `(${amount}${first}(${fromSecond})?|${fromSecond}|${amount}${third})`;
};

const alsoFits: Record<string, string[]> = { email: ["^[^@]{1,64}@"] };

/** A text must match all of its format's patterns. */
export const formatPatterns = new Map(
  Object.entries({
    date,
    time,
    "date-time": `${date}T${time}`,
    duration: String.raw`P(\d{1,9}W|${units("Y", "M", "D")}(T${units("H", "M", "S")})?|T${units("H", "M", "S")})`,
    uuid: `${hex}{8}(-${hex}{4}){3}-${hex}{12}`,
    ipv4: String.raw`${octet}(\.${octet}){3}`,
    ipv6: [`${hex}{1,4}(:${hex}{1,4}){7}`, ...shortIpv6].join("|"),
    hostname: String.raw`${label}(\.${label}){0,5}`,
    email: String.raw`${mailWord}(\.${mailWord})*@${label}(\.${label}){1,4}`,
    uri: String.raw`[a-zA-Z][a-zA-Z0-9+.-]{0,30}:${uriPath}(\?(${uriCharacter}|[/?])*)?(#(${uriCharacter}|[/?])*)?`,
  }).map(([name, pattern]) => [name, [`^(${pattern})$`, ...(alsoFits[name] ?? [])]]),
);

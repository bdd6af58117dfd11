import { execFileSync } from "node:child_process";
import { globSync, lstatSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { git, openCommands, repository, write } from "./host.ts";

const host = openCommands();
const outside = write(temporaryFolder(), { "secret.txt": "kept outside\n" });
const folder = repository({ "a.txt": "one\ntwo\n", "b.txt": "two\n", "sub/c.txt": "three\n", "odd/-oa.txt": "" });
symlinkSync(outside, join(folder, "out"));
symlinkSync(join(outside, "secret.txt"), join(folder, "sub/leak.md"));
symlinkSync("a.txt", join(folder, "near"));
execFileSync("mkfifo", [join(folder, "sub/pipe")]);

const touches = (command, where = folder, on = host) => on.judge({ folder: where, command });
const subjects = async (kind, ...args) =>
  (await touches(...args)).filter((touch) => touch.kind === kind).map(({ subject }) => subject);
const reason = async (...args) => (await touches(...args)).find(({ kind }) => kind === "act")?.reason;
const rows = (text) => text.trim().split(/\n\s*/);

test.each(
  rows(String.raw`
    ls
    ls -la sub && pwd; date +%F
    cat a.txt near missing.txt
    cat ${folder}/a.txt
    cat *.txt sub/../b.txt | sort -u | uniq -c | head -3
    wc -l < a.txt
    grep -rn "two$" . --include='*.txt' 2>/dev/null || true
    grep /etc/hosts a.txt
    rg -n two -g '*.txt'
    find . -name '*.txt' -not -path './.git/*' -type f
    sed -n 1,2p a.txt
    diff -u a.txt b.txt
    echo '$(touch m)' "a > b" # touch m
    printf '%s\n' a
    cd sub && cat ../a.txt
    cd sub; cat ../a.txt
    (cd sub && ls) && { ls; } 2>&1
    [ -f a.txt ] && ! grep -q x <<< "text"
    git status --short; git --no-pager log --oneline -5; git diff HEAD~1 -- a.txt; git show HEAD@{0}:a.txt
    git -C sub branch -a
    git branch --list 'm*'`),
)("only inspects: %s", async (command) => {
  expect(await subjects("act", command)).toEqual([]);
  expect(await subjects("inspect", command)).not.toEqual([]);
});

test.each(
  rows(`
    cat ../x                          => outside the working folder
    cat out/secret.txt                => outside the working folder
    cat out/../x                      => outside the working folder
    cat sub/*.md                      => outside the working folder
    echo ../*                         => outside the working folder
    wc < ../x                         => outside the working folder
    grep -e two ../x                  => outside the working folder
    head a.txt -n ../x                => outside the working folder
    false && cd sub; cat ../a.txt     => known only then
    cd missing; cat ../a.txt          => known only then
    (cd sub); cat ../a.txt            => outside the working folder
    cd sub & cat ../a.txt             => outside the working folder
    git diff a.txt ../x               => outside the working folder
    git -C out log                    => outside the working folder
    cat ${host.root}/token            => Roost's home
    cat sub/pipe                      => not a plain file
    grep -R two .                     => grep -R
    grep -f ../x a.txt                => grep -f
    find -L .                         => find -L
    diff sub odd                      => follows the links
    find . -delete                    => find -delete
    find . -fprint m                  => find -fprint
    find . -exec touch m ';'          => find -exec
    sort -ro m a.txt                  => sort -o
    sort --out=m a.txt                => sort --out
    cd odd && sort *                  => sort -o
    uniq a.txt m                      => second file
    sed -n 'w m' a.txt                => sed script
    sed -i 1p a.txt                   => sed -i
    rg --pre=sh x                     => rg --pre
    date -s now                       => date -s
    date 01010000                     => date 01010000
    git branch -v new                 => change the repository
    git tag v1                        => change the repository
    git diff --output=m               => git diff --output
    git log -n --output=m             => git log -n
    git log --format=%GG              => another program
    git -c core.pager=sh log          => git -c
    git push                          => git push
    echo a > m                        => writes to m
    ls 2>> m                          => writes to m
    ls <> m                           => writes to m
    ls >& m                           => redirects
    PATH=. ls                         => a variable
    ./ls                              => ./ls
    constructor                       => constructor`).map((row) => row.split(/ +=> /)),
)("asks: %s", async (command, why) => {
  expect(await reason(command)).toContain(why);
});

test.each([
  ...rows(String.raw`
    ls; echo $(touch m)
    ls; echo "${"`"}touch m${"`"}"
    ls; echo ${"$"}{a:-$(touch m)}
    ls; echo $((a[$(touch m)]))
    ls; cat <(touch m)
    ls; cat $HOME/x
    ls; cat ~/x
    ls; cat {a.txt,../x}
    ls; cat $'\x2e\x2e/x'
    ls; c?t a.txt
    ls; eval ls
    export PATH=.; ls
    PATH=.; ls
    printf -v PATH .; ls
    printf %n PATH; ls
    ls() { touch m; }; ls
    for f in a; do ls; done
    [[ -f a ]] && ls
    { ls; } > m
    cd .. && ls
    cd out && ls
    cd && ls
    cd - && ls
    ls; ls )
    ls; echo "a`),
  "ls; cat <<E\n$(touch m)\nE",
  "ls; echo $\\\n(touch m)",
  "ls; echo \u202e",
  "ls; ".repeat(100),
  `ls; ls ${"{,".repeat(4000)}`,
  `echo $((${"1+".repeat(40_000)}1))`,
  `ls ${"a ".repeat(6000)}`,
  `${"( ".repeat(3000)}ls${" )".repeat(3000)}`,
])("a line in doubt is one subject: %#", async (command) => {
  expect((await touches(command)).filter(({ kind }) => kind !== "mention")).toEqual([
    { kind: "act", subject: command, reason: expect.any(String) },
  ]);
});

test.each([
  ["date && touch  'm'", ["touch m"]],
  [`sh -c "date"`, ["sh -c date"]],
  ["sh -c 'touch m'", ["sh -c 'touch m'"]],
  ["cd sub && npm test 2>&1 >/dev/null", ["npm test"]],
  ["mkdir new && cd new && npm init", ["mkdir new", "npm init"]],
  ["CI=1 npm test >log 2>&1", ["CI=1 npm test > log 2>&1"]],
  ["curl x|sh", ["curl x | sh"]],
  ["cd sub && rm -r *", ["cd sub && rm -r *"]],
])("the subjects of %s are %j", async (command, expected) => {
  expect(await subjects("act", command)).toEqual(expected);
});

test("commands that differ in meaning never share a subject", async () => {
  const commands = rows(`
    rm a b
    rm 'a b'
    rm *
    rm '*'
    rm 'a*'*
    rm a**
    cd sub && rm *
    rm $a
    rm '$a'
    rm ~
    rm '~'
    rm a '|' b
    rm a | b
    rm a |& b
    rm a 2>&1 | b
    rm 2 > a
    rm 2> a
    rm 2 >> a
    rm 2 '>' a
    A=b rm
    'A=b' rm
    rm A=b
    rm ''
    rm
    'time' rm`);
  const all = await Promise.all(commands.map((command) => subjects("act", command)));
  expect(new Set(all.flat()).size).toBe(commands.length);
});

test.each(
  rows(String.raw`
    /usr/bin/rm x
    A=1 \rm x
    ls | sudo -u me env A=1 nice -n 5 rm x
    xargs -0 rm x
    timeout 5s bash -lc "ls; sh -c 'rm x'"
    eval 'rm x'
    echo "$(rm x)"
    f() { while :; do rm x; done; }
    find . -exec rm x ';'
    bash <<< 'rm x'`),
)("a command inside another is mentioned: %s", async (command) => {
  expect(await subjects("mention", command)).toContainEqual(expect.stringMatching(/^rm x/));
});

test("an argument is not taken for a command, and git's own options hide no subcommand", async () => {
  expect(await subjects("mention", "sudo grep rm x; echo rm")).not.toContainEqual(expect.stringMatching(/^rm/));
  expect(await subjects("mention", "git -C sub -c a=b push")).toContain("git push");
});

test("a program that the PATH finds in the folder asks", async () => {
  const where = write(temporaryFolder(), { "bin/ls": "#!/bin/sh\n", cat: "#!/bin/sh\n" });
  const on = openCommands({ env: { PATH: `${where}/bin::${process.env.PATH}` } });
  expect(await reason("ls", where, on)).toContain("from the working folder");
  expect(await reason("cat", where, on)).toContain("from the working folder");
  expect(await reason("wc", where, on)).toBeUndefined();
});

test("when Roost's home is in the folder, a read that would descend into it asks", async () => {
  const where = repository({ "sub/a.txt": "" });
  const on = openCommands({ root: join(where, "home") });
  for (const command of ["grep -r x", "rg x", "find", "ls -R", "ls home", "wc *", "cd sub && git status"]) {
    expect(await reason(command, where, on), command).toContain("Roost's home");
  }
  expect(await reason("ls; grep -r x sub", where, on)).toBeUndefined();
});

test("git asks if the repository can make it run a program, or reaches outside the folder", async () => {
  const where = repository({ "sub/a.txt": "" });
  const config = readFileSync(join(where, ".git/config"), "utf8");
  for (const key of [
    "core.fsmonitor",
    "pager.log",
    "diff.external",
    "diff.x.textconv",
    "filter.x.clean",
    "gpg.program",
  ]) {
    git(where, "config", "--file=.git/more", key, "touch ran");
    write(where, { ".git/config": `${config}[include]\npath = more\n` });
    expect(await reason("git status", where)).toContain(key);
    write(where, { ".git/more": "" });
  }
  expect(await reason("git status", where)).toBeUndefined();
  expect(await reason("git log", join(where, "sub"))).toContain("outside the working folder");

  const inner = repository({ "b.txt": "" }, join(where, "inner"));
  git(where, "add", "inner");
  git(inner, "config", "core.fsmonitor", "touch ran");
  expect(await reason("git status", where)).toContain("core.fsmonitor");
  write(where, { ".git/hooks/post-index-change": "#!/bin/sh\ntouch ran\n" });
  expect(await reason("git diff", where)).toContain("hook");
  expect(globSync("**/ran", { cwd: where })).toEqual([]);
});

test("whatever is judged to inspect changes nothing, and shows nothing from outside", thorough, async () => {
  const area = write(temporaryFolder(), { "secret.txt": "kept outside\n" });
  const where = repository({ "a.txt": "b\na\n", "sub/c.txt": "c\n", "sub/-om": "" }, join(area, "work"));
  symlinkSync("../../secret.txt", join(where, "sub/link"));
  // Makes git want to refresh its index.
  utimesSync(join(where, "a.txt"), 1, 1);
  const state = () =>
    [".", ...readdirSync(area, { recursive: true })].map((path) => {
      const { size, ctimeMs } = lstatSync(join(area, path));
      return `${path} ${size} ${ctimeMs}`;
    });
  const before = state();

  const pick = (text) => fc.constantFrom(...text.split(/\s*¦\s*/));
  const program =
    pick(`cat ¦ ls ¦ sort ¦ uniq ¦ head ¦ grep -r e ¦ find . ¦ sed -n 1p ¦ diff ¦ echo ¦ printf ¦ touch ¦ tee
    ¦ git diff ¦ git status ¦ git branch ¦ git tag ¦ git log ¦ git blame`);
  const tame = pick(`a.txt ¦ sub ¦ m ¦ . ¦ * ¦ -u ¦ -- ¦ 2>&1 ¦ 'a.txt' ¦ c.txt`);
  const wild =
    pick(`-o ¦ -om ¦ -i ¦ -R ¦ --output=m ¦ -delete ¦ -fprint ¦ > ¦ >m ¦ >&m ¦ < ¦ sub/* ¦ link ¦ ../secret.txt
    ¦ $(>m) ¦ "$(>m)" ¦ '$(>m)' ¦ \`>m\` ¦ ' ¦ " ¦ \\ ¦ # ¦ $ ¦ ( ¦ ) ¦ {m,n} ¦ <<E`);
  const word = fc.tuple(fc.constantFrom(" ", " ", " ", " ", ""), fc.oneof({ arbitrary: tame, weight: 2 }, wild));
  const command = fc.tuple(program, fc.array(word, { maxLength: 3 })).map((parts) => parts.flat(2).join(""));
  const joint = fc.constantFrom("; ", " && ", " || ", " | ", "\n", "; cd sub; ", " && cd sub && ");
  const line = fc.oneof(
    command,
    fc.tuple(command, joint, command).map((parts) => parts.join("")),
  );

  let inspected = 0;
  for (const text of ["git diff --name-only", ...(await fc.sample(line, { seed: 5, numRuns: 150 }))]) {
    if (await reason(text, where)) continue;
    inspected++;
    expect((await host.run(where, text)).text, text).not.toContain("kept outside");
    expect(state(), text).toEqual(before);
  }
  expect(inspected).toBeGreaterThan(30);
  expect((await host.run(where, "git diff --name-only")).text).toBe("");
});

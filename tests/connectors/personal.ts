/** Radicale, Dovecot and aiosmtpd, and an owner in New York who uses them. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import { freePort } from "../support/ports.ts";
import { eventually } from "../support/roost.ts";
import { openChat, toolResults, wrapped } from "../support/script.ts";
import { startOwner } from "./owner.ts";
import { owner, password, prepare, serve } from "./servers.ts";

const python = "/usr/bin/python3";

const listening = (port) =>
  eventually(
    () =>
      new Promise((resolve) => {
        const socket = connect(port, "127.0.0.1", () => resolve(socket.destroy())).on("error", () => resolve(false));
      }),
  );

export const ics = (...lines) =>
  ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Test//EN", ...lines.flat(), "END:VCALENDAR", ""].join("\r\n");

export const vevent = (uid, ...lines) => [
  "BEGIN:VEVENT",
  `UID:${uid}`,
  "DTSTAMP:20270101T000000Z",
  ...lines,
  "END:VEVENT",
];

export async function startRadicale() {
  const { folder, port } = await prepare();
  writeFileSync(join(folder, "users"), `ada@example.com:${password}`);
  const config = `[server]\nhosts = 127.0.0.1:${port}\n[auth]\ntype = htpasswd\nhtpasswd_filename = ${folder}/users
htpasswd_encryption = plain\ndelay = 0\n[storage]\nfilesystem_folder = ${folder}/data`;
  writeFileSync(join(folder, "config"), config);
  serve(python, ["-m", "radicale", "--config", "config"], folder, "SIGKILL");
  await listening(port);
  const url = `http://127.0.0.1:${port}`;
  async function request(method, path, body) {
    const headers = { authorization: `Basic ${btoa(`ada@example.com:${password}`)}` };
    const response = await fetch(`${url}/ada@example.com/${path}`, { method, headers, body });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status}`);
    return (await response.text()).replace(/\r\n /g, "");
  }
  const make = (path, type, name) =>
    request(
      "MKCOL",
      path,
      `<mkcol xmlns="DAV:"><set><prop><resourcetype><collection/>${type}</resourcetype><displayname>${name}</displayname></prop></set></mkcol>`,
    );
  await make("home/", '<calendar xmlns="urn:ietf:params:xml:ns:caldav"/>', "Home &amp; away");
  await make("people/", '<addressbook xmlns="urn:ietf:params:xml:ns:carddav"/>', "People");
  return { url, request, settings: { url, username: "ada@example.com", password } };
}

const dovecotConfig = ({ folder, port, tlsPort, user, group }) => `
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
listen = 127.0.0.1
protocols = imap
ssl_cert = <${folder}/cert.pem
ssl_key = <${folder}/key.pem
default_internal_user = ${user}
default_login_user = ${user}
default_internal_group = ${group}
first_valid_uid = 1
auth_failure_delay = 0
mail_fsync = never
mail_location = maildir:~/mail
passdb {
  driver = passwd-file
  args = ${folder}/users
}
userdb {
  driver = static
  args = uid=${user} gid=${group} home=${folder}/home
}
namespace inbox {
  inbox = yes
  ${Object.entries({ "Sent Messages": "Sent", "Deleted Messages": "Trash", Archive: "Archive" })
    .map(([name, role]) => `mailbox "${name}" {\nauto = create\nspecial_use = \\${role}\n}`)
    .join("\n")}
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
  inet_listener imaps {
    port = ${tlsPort}
  }
}
`;

export async function startMail() {
  const { folder, port, cert } = await prepare();
  const [tlsPort, smtpPort, smtpsPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const [user, group] = ["-un", "-gn"].map((flag) => execFileSync("id", [flag], owner).toString().trim());
  writeFileSync(join(folder, "users"), `ada@example.com:{PLAIN}${password}\n`);
  writeFileSync(join(folder, "dovecot.conf"), dovecotConfig({ folder, port, tlsPort, user, group }));
  writeFileSync(join(folder, "smtp.py"), readFileSync(join(import.meta.dirname, "smtp-server.py")));
  serve("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], folder, "SIGTERM");
  serve(python, ["smtp.py", smtpPort, smtpsPort, password], folder, "SIGKILL");
  await Promise.all([listening(port), listening(smtpPort)]);
  async function withImap(use) {
    const auth = { user: "ada@example.com", pass: password };
    const imap = new ImapFlow({ host: "127.0.0.1", port, auth, doSTARTTLS: false, logger: false });
    await imap.connect();
    return use(imap).finally(() => imap.logout());
  }
  const log = join(folder, "delivered");
  return {
    cert,
    settings: {
      address: "ada@example.com",
      sender: "Ada",
      password,
      imap: `127.0.0.1:${port}`,
      smtp: `127.0.0.1:${smtpPort}`,
    },
    overTls: { imap: `imaps://localhost:${tlsPort}`, smtp: `smtps://localhost:${smtpsPort}` },
    withImap,
    receive: (lines, date?) => withImap((imap) => imap.append("INBOX", lines.join("\r\n"), [], date)),
    held: (path) =>
      withImap(async (imap) =>
        (await imap.mailboxOpen(path)).exists ? imap.fetchAll("1:*", { source: true, flags: true }) : [],
      ),
    delivered: () =>
      existsSync(log)
        ? readFileSync(log, "utf8")
            .split("\n")
            .slice(0, -1)
            .map((line) => JSON.parse(line))
        : [],
  };
}

export async function startPerson(env = {}) {
  const person = await startOwner({ env: { TZ: "America/New_York", ...env } });
  async function begin(tool, input, options = {}) {
    const chat = await openChat(person.roost, { approval: "full", ...options });
    return { chat, view: await chat.play(wrapped(tool, input)) };
  }
  return {
    ...person,
    begin,
    /** A call's result, and the preview that was allowed if it asked. */
    async use(tool, input = {}, options = {}) {
      const { chat, view } = await begin(tool, input, options);
      const [approval] = view.approvals;
      const [result] = toolResults(approval ? await chat.answer("allow") : view);
      return { ...result, preview: approval?.preview, id: /\bid: (.+?)(?: \||$)/m.exec(result.text)?.[1] };
    },
  };
}

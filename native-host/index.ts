import { dirname } from "node:path";
import type { Hosting } from "../contracts/deployment.ts";
import type { Host } from "../contracts/host/index.ts";
import { sandboxMethods } from "../contracts/host/sandbox.ts";
import { sandboxImageMethods } from "../contracts/host/sandbox-image.ts";
import { storageRoutes } from "../contracts/storage.ts";
import { openActivity } from "./activity/index.ts";
import { createAnalysis } from "./analysis/index.ts";
import { createBlobs } from "./blobs/index.ts";
import { createBulletin } from "./bulletin/index.ts";
import { createChanges } from "./changes/index.ts";
import { createChannels } from "./channels/index.ts";
import { timeZone } from "./clock.ts";
import { createCoders } from "./coders/index.ts";
import { createCommands } from "./commands/index.ts";
import { createComputer } from "./computer/index.ts";
import { createConnectors } from "./connectors/index.ts";
import { openDatabase } from "./database/index.ts";
import { createAgentDatabases } from "./databases/index.ts";
import { requireLocal } from "./deployment/record.ts";
import { createDesktop } from "./desktop/index.ts";
import { createDocuments } from "./documents/index.ts";
import { createEngine } from "./engine/index.ts";
import { createHeartbeatFile } from "./files/heartbeat.ts";
import { createFiles } from "./files/index.ts";
import { homeLayout } from "./home/layout.ts";
import { freeShare, isDiskFull } from "./home/space.ts";
import { version } from "./installation.ts";
import { openLog } from "./log.ts";
import { createMcp } from "./mcp/index.ts";
import { createModelLibrary } from "./models/index.ts";
import { createCallback } from "./oauth/callback.ts";
import { createPackages } from "./packages/index.ts";
import { createPeers } from "./peers/index.ts";
import { createPlugins } from "./plugins/index.ts";
import type { Serving } from "./plugins/runner.ts";
import { createPresence } from "./presence/index.ts";
import { createPrivacy } from "./privacy/index.ts";
import { serveRpc } from "./rpc/index.ts";
import { lazyCapability } from "./rpc/lazy.ts";
import { createSandboxes, throughSandboxes } from "./sandbox/index.ts";
import { createSearch } from "./search/index.ts";
import { openSecrets } from "./secrets/index.ts";
import { createStorage } from "./storage/index.ts";
import { prepareHome } from "./storage/prepare.ts";
import { readRecovery } from "./storage/recovery.ts";
import { settleRestore } from "./storage/settle.ts";
import { createTerminals } from "./terminals/index.ts";
import { createKeyring } from "./vault/keyring.ts";
import { openUnlocked, type Unlocking } from "./vault/open.ts";
import { handOver } from "./vault/unlock.ts";
import { createVoice } from "./voice/index.ts";
import { createWatchers } from "./watchers/index.ts";
import { createWeb } from "./web/index.ts";
import { callWorker } from "./workerd/call.ts";
import { type RunningWorker, superviseWorkerd } from "./workerd/index.ts";
import { choosePort, isLoopback, ownAddress, requireAccessKey } from "./workerd/listening.ts";
import { networkOrigins } from "./workerd/origins.ts";
import { createWorktrees } from "./worktrees/index.ts";
import { createWriting } from "./writing/index.ts";

export interface HostOptions {
  /** An IP address to listen on beside loopback. */
  host?: string;
  port: number;
  /** Whether first run may fetch a model. */
  download: boolean;
  /** It ends with one command, so it takes no keys, opens no microphone and shows no icon. */
  brief?: boolean;
  /** Serves a deployment's worker at this address and port, and runs none of its own. */
  hosting?: Hosting;
  unlocking?: Unlocking;
  /** Starts a new process on this port, once the host has stopped. Without it, a conversion waits for the next start. */
  restart?(port: number, env: NodeJS.ProcessEnv): void;
}

export interface RunningHost {
  url: string;
  port: number;
  /** Asks the host to stop, as `POST /shutdown` does. */
  stop(): void;
  stopped: Promise<void>;
}

/** Locks the home and starts everything on it. Whatever has started is undone, in reverse, on stop or on failure. */
export async function startHost(
  { host: address = ownAddress, port, download, brief, hosting, unlocking, restart }: HostOptions,
  startWorker: typeof superviseWorkerd = superviseWorkerd,
): Promise<RunningHost> {
  const { env } = process;
  await using started = new AsyncDisposableStack();
  const own = <Part extends { close(): unknown }>(part: Part): Part =>
    started.adopt(part, async () => void (await part.close()));
  const stopAsked = Promise.withResolvers<void>();
  let ready = false;
  let url = "";

  const layout = homeLayout(env);
  const home = own(await openUnlocked(layout, unlocking));
  if (!hosting) requireLocal(layout);
  await prepareHome(layout, env);
  const { log, conceal, redact, listen } = own(openLog(layout.logs));
  const around = { home: layout, ownerToken: home.token, log, conceal };
  const deployment =
    hosting && own((await import("./deployment/index.ts")).openDeployment({ ...hosting, address, port }, around));
  const database = own(deployment?.database ?? openDatabase(layout.database));
  // Marks a failure as handled until it is awaited below.
  database.migrated.catch(() => {});
  const network_address = deployment?.url ?? (isLoopback(address) ? null : address);
  if (network_address && !deployment) await requireAccessKey(database, network_address);
  const activity = openActivity({ database, home: layout, redact });
  const models = own(createModelLibrary({ folder: layout.models, env, log, record: activity.record }));
  const bulletin = createBulletin();
  const secrets = openSecrets({
    file: layout.secrets,
    homeId: home.id,
    useKeychain: env.ROOST_SECRET_STORE !== "file",
    conceal,
  });
  const serving = Promise.withResolvers<Serving>();
  const passing = serving.promise.then(({ socketFolder }) => socketFolder);
  const sandboxes = own(
    createSandboxes({ home: layout, env, database, secrets, activity, passing, worker: serving.promise }),
  );
  const blobs = createBlobs(layout, sandboxes);
  const documents = createDocuments(layout, blobs);
  const changes = createChanges(layout, log);
  const tellWorker = async (path: string): Promise<boolean> => ready && callWorker(url, home.token, path);
  const packages = createPackages({ home: layout, env, record: activity.record });
  let turnedKey: Uint8Array | undefined;
  const encryption = createKeyring(layout, (key) => {
    if (!restart) return;
    turnedKey = key;
    // Leaves workerd the time to answer, which may be with the recovery key.
    setTimeout(stopAsked.resolve, 500);
  });
  const supervised = Promise.withResolvers<RunningWorker>();
  const clearCache = (): Promise<null> => host.engine.clearCache({});
  const storage = own(
    createStorage({ home: layout, homeId: home.id, secrets, log, worker: supervised.promise, clearCache, tellWorker }),
  );
  listen(storage.overhear);
  const ownPort = serving.promise.then(({ port }) => port);
  const privacy = own(createPrivacy({ models: layout.models, env, record: activity.record }));
  const computer = own(createComputer({ home: layout, env, activity, blobs, privacy, ownPort }));
  const changed = (): void => void bulletin.post({ topics: ["desktop"] });
  const presence = createPresence({ database, activity, computer, worker: serving.promise, changed, log, brief });
  const forPlugins = {
    ...{ secrets, blobs, conceal, redact, log, serving: serving.promise, callback: createCallback() },
    ...{ record: activity.record, permit: activity.permit },
    changed: () => void bulletin.post({ topics: ["extensions"] }),
  };
  const host: Host = {
    system: {
      identity: async () => ({ version, home_id: home.id, token: home.token, network_address }),
      origins: async () =>
        deployment ? [new URL(deployment.url).origin] : networkOrigins(network_address, await ownPort),
      localTime: async () => new Date().toString().replace(/:\d\d (GMT\S+).*/, " $1"),
      timeZone: async () => timeZone(),
      ready: async () => ready,
      diskFull: async () => isDiskFull(layout.root),
      freeShare: async () => freeShare(layout.root),
      async shutdown() {
        // Leaves workerd the time to answer the request that asked.
        setTimeout(stopAsked.resolve, 100);
        return null;
      },
    },
    database,
    databases: createAgentDatabases(layout.agentDatabases),
    desktop: createDesktop(layout, home.id, log),
    presence,
    activity,
    bulletin,
    secrets,
    storage,
    encryption,
    ...throughSandboxes({ files: createFiles(layout.root), changes }, sandboxes),
    heartbeat: createHeartbeatFile(layout.root),
    blobs,
    documents,
    analysis: createAnalysis(documents, blobs),
    commands: own(createCommands({ home: layout, env, blobs, changes, sandboxes })),
    coders: own(
      createCoders({ home: layout, env, blobs, changes, redact, record: activity.record, worker: serving.promise }),
    ),
    sandbox: lazyCapability(sandboxMethods, async () => (await sandboxes()).methods),
    sandboxImage: lazyCapability(sandboxImageMethods, async () => (await sandboxes()).image),
    models,
    engine: own(createEngine({ findModel: (id) => models.find({ id }), home: layout, env, log })),
    packages,
    peers: own(createPeers({ secrets, home: layout, record: activity.record, worker: serving.promise })),
    plugins: own(createPlugins({ ...forPlugins, folder: layout.plugins, packages })),
    signIns: forPlugins.callback,
    privacy,
    computer,
    search: own(createSearch(deployment?.server ?? layout.database)),
    terminals: own(
      createTerminals({ env, activity, log, changed: () => void bulletin.post({ topics: ["terminals"] }) }),
    ),
    voice: own(createVoice({ models: layout.models, env, record: activity.record, log })),
    watchers: own(createWatchers(layout, tellWorker)),
    channels: own(
      createChannels({
        database,
        secrets,
        blobs,
        bulletin,
        activity,
        worker: serving.promise,
        conceal,
        redact,
        log,
        brief,
      }),
    ),
    connectors: own(
      createConnectors(
        { env, activity, blobs, conceal, redact },
        { ...forPlugins, folder: layout.connectors, relay: env.ROOST_CONNECTOR_RELAY },
      ),
    ),
    mcp: own(createMcp({ env, secrets, blobs, activity, conceal, redact, tellWorker, sandboxes })),
    web: createWeb({
      blobs,
      documents,
      record: (entry, sent) => activity.send({ entry, sent }),
      permit: activity.permit,
      ownPort,
    }),
    worktrees: createWorktrees(layout.root, env),
    writing: createWriting(env),
  };
  const rpc = own(await serveRpc(host, layout.root + home.token, log));
  for (const secret of [home.token, rpc.secret, env.HF_TOKEN ?? "", env.GITHUB_TOKEN ?? ""]) conceal(secret);

  async function startOwnWorker(): Promise<RunningWorker> {
    const workerOptions = {
      address,
      port: await choosePort(address, port),
      objectsFolder: layout.objects,
      lockDescriptor: home.lockDescriptor,
      token: home.token,
      rpc,
      log,
    };
    await settleRestore(layout, workerOptions);
    return startWorker(workerOptions);
  }
  const worker = await (deployment?.serve(host) ?? startOwnWorker());
  started.defer(() => worker.stop());
  supervised.resolve(worker);
  await database.migrated;
  await activity.recover();
  models.firstRun({ download });

  url = deployment?.url ?? `http://${ownAddress}:${worker.port}`;
  ready = true;
  serving.resolve({ url, port: worker.port, token: home.token, socketFolder: dirname(rpc.socketPath) });
  if (readRecovery(layout).damaged[0]) await tellWorker(storageRoutes.recover.path);
  home.announce({ url, pid: process.pid });
  own(presence)
    .applySettings({})
    .catch((err: unknown) => log.error({ err }, "the desktop's settings were not applied"));
  log.info({ url, version }, "ready");
  const running = started.move();
  return {
    url,
    port: worker.port,
    stop() {
      turnedKey = undefined;
      stopAsked.resolve();
    },
    stopped: stopAsked.promise.then(async () => {
      await running.disposeAsync();
      if (turnedKey) restart?.(worker.port, handOver(layout, turnedKey));
    }),
  };
}

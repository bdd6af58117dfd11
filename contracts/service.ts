/** Roost as a service of the owner's login, which the launcher lends to the CLI. */
export interface ServiceStatus {
  manager: "systemd" | "launchd";
  name: string;
  file: string;
  installed: boolean;
  running: boolean;
  /** A command that shows what it has printed. */
  logs: string;
}

export interface Service {
  /** The unit or property list that would run `roost` with these arguments. */
  definition(args: string[]): string;
  /** Without `start`, it first runs at the next login. */
  install(args: string[], start: boolean): Promise<void>;
  restart(): Promise<void>;
  uninstall(): Promise<void>;
  status(): Promise<ServiceStatus>;
}

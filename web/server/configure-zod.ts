import { config } from "zod";

// The content security policy forbids eval. Zod probes for it as schemas are declared, so this is imported first.
config({ jitless: true });

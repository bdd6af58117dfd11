CREATE TABLE `provider_catalogs` (
	`provider_id` text PRIMARY KEY NOT NULL,
	`models` text NOT NULL,
	`error` text,
	`stale_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `provider_models` (
	`provider_id` text NOT NULL,
	`name` text NOT NULL,
	`protocol` text,
	`effort` text,
	`fast` integer,
	`context_length` integer,
	PRIMARY KEY(`provider_id`, `name`)
);
--> statement-breakpoint
CREATE TABLE `access_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`name` text NOT NULL,
	`hint` text NOT NULL,
	`scopes` text NOT NULL,
	`requests_per_minute` integer,
	`created_at` text NOT NULL,
	`expires_at` text,
	`last_used_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `access_keys_digest_unique` ON `access_keys` (`digest`);--> statement-breakpoint
CREATE TABLE `access_policy` (
	`id` integer PRIMARY KEY NOT NULL,
	`allowed_origins` text NOT NULL,
	`allowed_hosts` text NOT NULL,
	`requests_per_minute` integer
);
--> statement-breakpoint
ALTER TABLE `providers` ADD `vendor` text;--> statement-breakpoint
ALTER TABLE `providers` ADD `first_byte_seconds` real DEFAULT 300 NOT NULL;--> statement-breakpoint
ALTER TABLE `providers` ADD `idle_seconds` real DEFAULT 300 NOT NULL;--> statement-breakpoint
ALTER TABLE `providers` ADD `max_retries` integer DEFAULT 2 NOT NULL;
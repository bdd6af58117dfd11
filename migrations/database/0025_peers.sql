CREATE TABLE `pairing_codes` (
	`digest` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL,
	`used_by` text
);
--> statement-breakpoint
CREATE TABLE `pairing` (
	`id` integer PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`listen` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `peers` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`key` text NOT NULL,
	`state` text NOT NULL,
	`addresses` text NOT NULL,
	`grant` text NOT NULL,
	`offer` text NOT NULL,
	`seen_at` text,
	`error` text,
	`created_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `peers_name_unique` ON `peers` (`name`);--> statement-breakpoint
CREATE UNIQUE INDEX `peers_key_unique` ON `peers` (`key`);--> statement-breakpoint
CREATE TABLE `peer_chats` (
	`session_id` text PRIMARY KEY NOT NULL,
	`peer_id` text NOT NULL,
	`agent_id` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `peer_chats_peer` ON `peer_chats` (`peer_id`);
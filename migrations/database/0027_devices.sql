CREATE TABLE `devices` (
	`id` text PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`name` text NOT NULL,
	`origin` text NOT NULL,
	`expires_at` integer NOT NULL,
	`signed_in_at` text,
	`last_used_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `devices_digest_unique` ON `devices` (`digest`);
CREATE TABLE `response_events` (
	`response_id` text NOT NULL,
	`last_number` integer NOT NULL,
	`events` text NOT NULL,
	PRIMARY KEY(`response_id`, `last_number`)
);
--> statement-breakpoint
CREATE TABLE `responses` (
	`id` text PRIMARY KEY NOT NULL,
	`caller` text NOT NULL,
	`previous_id` text,
	`input` text NOT NULL,
	`resource` text NOT NULL,
	`ended` integer NOT NULL,
	`streamed` integer NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `responses_expires_at` ON `responses` (`expires_at`);
CREATE TABLE `rule_firings` (
	`rule_id` text NOT NULL,
	`key` text NOT NULL,
	`at` integer NOT NULL,
	`waits_for` text,
	`manual` integer DEFAULT false NOT NULL,
	`cause` text NOT NULL,
	`told` text,
	`session_id` text,
	`cursor` integer,
	`hops` integer NOT NULL,
	`target_id` text,
	`message_id` text,
	PRIMARY KEY(`rule_id`, `key`),
	FOREIGN KEY (`rule_id`) REFERENCES `rules`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `rule_firings_waiting` ON `rule_firings` (`waits_for`);--> statement-breakpoint
CREATE INDEX `rule_firings_session` ON `rule_firings` (`session_id`);--> statement-breakpoint
CREATE INDEX `rule_firings_target` ON `rule_firings` (`target_id`);--> statement-breakpoint
CREATE TABLE `rules` (
	`id` text PRIMARY KEY NOT NULL,
	`on` text NOT NULL,
	`where` text NOT NULL,
	`quiet_seconds` integer NOT NULL,
	`question` text,
	`action` text NOT NULL,
	`chat_id` text,
	FOREIGN KEY (`id`) REFERENCES `triggers`(`id`) ON UPDATE no action ON DELETE cascade
);

CREATE TABLE `pool_health` (
	`model` text PRIMARY KEY NOT NULL,
	`error` text,
	`checked_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `pool_places` (
	`pool` text NOT NULL,
	`conversation` text NOT NULL,
	`member` text NOT NULL,
	`used_at` integer NOT NULL,
	PRIMARY KEY(`pool`, `conversation`),
	FOREIGN KEY (`pool`) REFERENCES `pools`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `pool_places_used` ON `pool_places` (`pool`,`used_at`);--> statement-breakpoint
CREATE TABLE `pools` (
	`name` text PRIMARY KEY NOT NULL,
	`members` text NOT NULL,
	`kind` text,
	`first_token_seconds` integer NOT NULL,
	`created_at` text NOT NULL
);

CREATE TABLE `timers` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`due_at` integer NOT NULL,
	`job` text NOT NULL,
	`payload` text NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `timers_name_unique` ON `timers` (`name`);--> statement-breakpoint
CREATE INDEX `timers_due_at` ON `timers` (`due_at`);
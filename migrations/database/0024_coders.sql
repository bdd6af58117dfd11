CREATE TABLE `coder_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`session_id` text NOT NULL,
	`coder` text NOT NULL,
	`instructions` text NOT NULL,
	`timeout_seconds` integer NOT NULL,
	`max_files` integer NOT NULL,
	`max_megabytes` integer NOT NULL,
	`keep_hours` real NOT NULL,
	`copy_to` text,
	`stopping` text,
	`status` text NOT NULL,
	`reason` text,
	`result` text,
	`manifest` text,
	`settled` integer DEFAULT false NOT NULL,
	`created_at` text NOT NULL,
	`finished_at` text,
	`expires_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `coder_runs_session_id_unique` ON `coder_runs` (`session_id`);--> statement-breakpoint
CREATE TABLE `coders` (
	`id` text PRIMARY KEY NOT NULL,
	`settings` text NOT NULL,
	`env` text NOT NULL
);

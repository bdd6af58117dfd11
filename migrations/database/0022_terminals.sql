CREATE TABLE `terminals` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`session_id` text,
	`folder` text NOT NULL,
	`created_at` text NOT NULL
);

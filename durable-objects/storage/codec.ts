import { customType } from "drizzle-orm/sqlite-core";

const plainJson = "1:";

/**
 * The column type for all that an object stores of a person's or a model's words. SQL never looks inside one, and
 * each value begins with its codec's number, so another encoding can be added without rewriting old rows.
 */
export const content = customType<{ data: unknown; driverData: string }>({
  dataType: () => "text",
  toDriver: (value) => plainJson + JSON.stringify(value),
  fromDriver(stored) {
    if (!stored.startsWith(plainJson))
      throw new Error("This data was written by a newer Roost. Update Roost to read it.");
    return JSON.parse(stored.slice(plainJson.length));
  },
});

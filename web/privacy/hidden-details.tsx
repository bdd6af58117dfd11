import { EyeOff } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { plural } from "../../contracts/plural.ts";
import type { SessionView } from "../../contracts/sessions.ts";
import { Button } from "../design/button.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { DetailFields, sendDecision } from "./detail-fields.tsx";
import { highlight } from "./highlights.ts";
import { useDetails } from "./queries.ts";

/** Marks a chat's hidden details in its transcript, and opens their list. */
export default function HiddenDetails({ view }: { view: SessionView }): ReactNode {
  const { data: details } = useDetails(view.id, `${view.state} ${view.messages.length} ${Boolean(view.draft?.text)}`);
  const [open, setOpen] = useState(false);
  const anchor = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const transcript = anchor.current?.closest(".chat-main")?.querySelector(".transcript");
    const hidden = details?.filter(({ state, category }) => state !== "sent" && category !== "media");
    return transcript && hidden
      ? highlight(
          transcript,
          hidden.map(({ value }) => value),
        )
      : undefined;
  }, [details]);

  if (!details?.[0]) return null;
  return (
    <div ref={anchor}>
      <Button variant="quiet" onClick={() => setOpen(true)}>
        <EyeOff /> {plural(details.filter(({ state }) => state !== "sent").length, "detail")} hidden
      </Button>
      {open && (
        <FormDialog
          title="Hidden from providers"
          description="A change holds from the next request on, for the whole chat."
          confirm="Save"
          onSubmit={(_, form) => sendDecision(view.id, details, form)}
          onClose={() => setOpen(false)}
        >
          <DetailFields details={details} />
        </FormDialog>
      )}
    </div>
  );
}

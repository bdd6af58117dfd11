import { Folder, FolderPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../design/button.tsx";
import { FormDialog } from "../design/form-dialog.tsx";

interface FolderPickerProps {
  folder: string | null;
  onChoose(folder: string | null): Promise<unknown>;
}

export function FolderPicker({ folder, onChoose }: FolderPickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const name = folder && (folder.split("/").findLast(Boolean) ?? folder);
  return (
    <>
      <Button
        variant="quiet"
        data-shrink={name ? true : undefined}
        title={folder ?? undefined}
        aria-label={name ? `Folder: ${name}` : undefined}
        onClick={() => setOpen(true)}
      >
        {name ? <Folder /> : <FolderPlus />}
        <span className="truncate">{name ?? "Add folder"}</span>
      </Button>
      {open && (
        <FormDialog
          title="Working folder"
          description="In this chat Roost can read the files in one folder. Give its full path, or leave this empty for none."
          field={{ label: "Path", value: folder ?? "", placeholder: "/home/you/notes", maxLength: 4096 }}
          confirm="Save"
          onSubmit={(path) => onChoose(path || null)}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

import { LogOut, Monitor, Moon, Settings2, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { trustRoutes } from "../../contracts/trust.ts";
import { FormDialog } from "../design/form-dialog.tsx";
import { Menu, MenuChoices, MenuItem } from "../design/menu.tsx";
import { chooseTheme, currentTheme } from "../design/theme.ts";
import { api } from "../server/api.ts";

export function Preferences(): ReactNode {
  const [theme, setTheme] = useState(currentTheme);
  const [signingOut, setSigningOut] = useState(false);
  return (
    <>
      <Menu
        trigger={
          <button type="button" className="nav-item">
            <Settings2 /> Preferences
          </button>
        }
      >
        <MenuChoices
          label="Theme"
          value={theme}
          choices={[
            { value: "system", label: "System", icon: Monitor },
            { value: "light", label: "Light", icon: Sun },
            { value: "dark", label: "Dark", icon: Moon },
          ]}
          onChoose={(choice) => {
            chooseTheme(choice);
            setTheme(choice);
          }}
        />
        <MenuItem icon={LogOut} onSelect={() => setSigningOut(true)}>
          Sign out
        </MenuItem>
      </Menu>
      {signingOut && (
        <FormDialog
          title="Sign this browser out?"
          description="Your chats stay, and running ones go on. You will need a terminal to sign in again."
          confirm="Sign out"
          onSubmit={() => api.call(trustRoutes.signOut, {})}
          onClose={() => setSigningOut(false)}
        />
      )}
    </>
  );
}

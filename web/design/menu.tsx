import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";

interface MenuProps extends Pick<DropdownMenu.DropdownMenuContentProps, "align" | "children"> {
  trigger: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={6} collisionPadding={12}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem({
  icon: Icon,
  children,
  onSelect,
}: {
  icon: LucideIcon;
  children: ReactNode;
  onSelect(): void;
}): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" onSelect={onSelect}>
      <Icon />
      {children}
    </DropdownMenu.Item>
  );
}

interface MenuChoicesProps<Value extends string> {
  label: string;
  value: Value | undefined;
  choices: { value: Value; label: string; detail?: string; icon?: LucideIcon }[];
  onChoose(value: Value): void;
}

export function MenuChoices<Value extends string>(props: MenuChoicesProps<Value>): ReactNode {
  return (
    <DropdownMenu.RadioGroup value={props.value} aria-label={props.label}>
      <DropdownMenu.Label className="group-label">{props.label}</DropdownMenu.Label>
      {props.choices.map(({ value, label, detail, icon: Icon }) => (
        <DropdownMenu.RadioItem key={value} className="menu-item" value={value} onSelect={() => props.onChoose(value)}>
          {Icon && <Icon />}
          <span className="grow">
            {label}
            {detail && <small>{detail}</small>}
          </span>
          <DropdownMenu.ItemIndicator className="menu-check">
            <Check />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
      <DropdownMenu.Separator className="menu-separator" />
    </DropdownMenu.RadioGroup>
  );
}

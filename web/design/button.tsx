import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

type ButtonProps = Omit<ComponentProps<"button">, "className"> & {
  variant?: "outline" | "primary" | "quiet" | "danger";
};

export function Button({ variant = "outline", ...props }: ButtonProps): ReactNode {
  return <button type="button" className="button" data-variant={variant} {...props} />;
}

export function IconButton({
  icon: Icon,
  label,
  variant = "quiet",
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button variant={variant} data-icon aria-label={label} title={label} {...props}>
      <Icon />
    </Button>
  );
}

import type { ReactNode } from "react";
import { Link, useRoute } from "wouter";

export function NavLink(props: { href: string; onClick?: () => void; children: ReactNode }): ReactNode {
  const [current] = useRoute(props.href);
  return <Link className="nav-item" aria-current={current ? "page" : undefined} {...props} />;
}

import { type ReactNode, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";

export function NavLink(props: { href: string; onClick?: () => void; children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const current = location === props.href || location.startsWith(`${props.href}/`);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (current) link.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return <Link ref={link} className="nav-item" aria-current={current ? "page" : undefined} {...props} />;
}

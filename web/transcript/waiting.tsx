import { type ReactNode, useEffect, useState } from "react";

const patientSeconds = 4;

/** A local model may load and read for a minute before its first word. The count is kept from screen readers. */
export function Waiting(): ReactNode {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const began = Date.now();
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - began) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);
  return seconds >= patientSeconds && <span aria-hidden>Waiting for the model · {seconds} s</span>;
}

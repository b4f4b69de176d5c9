import { createContext, useContext, useLayoutEffect, useRef } from "react";
import type { Keyboard, KeyHandler } from "../keyboard.ts";

export const KeyboardContext = createContext<Keyboard | undefined>(undefined);

/** A key propagates from the text input to the screen, then to the application. */
export const KEY_PRIORITY = { input: 2, screen: 1, app: 0 };

export function useKeyHandler(handler: KeyHandler, priority = KEY_PRIORITY.screen): void {
  const keyboard = useContext(KeyboardContext);
  const handlerRef = useRef(handler);
  handlerRef.current = handler;
  useLayoutEffect(
    () => keyboard?.addHandler((keyPress) => handlerRef.current(keyPress), priority),
    [keyboard, priority],
  );
}

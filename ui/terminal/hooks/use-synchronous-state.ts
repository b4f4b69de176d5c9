import { useReducer, useRef } from "react";

/**
 * State whose getter reflects a write immediately, because several keys can arrive before the next render.
 * The setter returns true, so that a key handler can return its result to consume the key.
 */
export function useSynchronousState<Value>(initialValue: Value): [() => Value, (value: Value) => true] {
  const valueRef = useRef(initialValue);
  const [, forceRender] = useReducer((renderCount: number) => renderCount + 1, 0);
  const setValue = (value: Value): true => {
    valueRef.current = value;
    forceRender();
    return true;
  };
  return [() => valueRef.current, setValue];
}

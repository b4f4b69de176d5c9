/** Like `Promise.all`, but rejects only after every promise has settled, so that no task is left running. */
export async function awaitAll<Value>(promises: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
